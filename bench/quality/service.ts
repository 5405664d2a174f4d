import { chunks } from '../../core/collections.js';
import { withServer } from '../speed/setting.js';
import { percent } from '../../trainer/evaluation/figures.js';
import { figureTable, shareOf, type Measuring } from './measure.js';

const CORAL_THRESHOLD = 0.8;

/** What the running service decides, under its default policy and on the Perspective route. */
export async function serviceFigures(measuring: Measuring): Promise<string> {
  const { examples } = await measuring.dataset('toxicity/wikipedia-test', ['toxic']);
  const hate = await measuring.records('toxicity/hatecheck-dev');
  return withServer(1, async (server) => {
    const rows: { decision: string; isToxic: boolean }[] = [];
    for (const part of chunks(examples, 64)) {
      const { body } = await server.post('/v1/moderate', { texts: part.map(({ text }) => text) });
      part.forEach(({ targets }, row) =>
        rows.push({ decision: body.results[row].decision, isToxic: targets[0] === 1 }),
      );
    }
    const caught: Record<string, boolean[]> = { 0: [], 1: [] };
    for (const { text, hateful } of hate) {
      const request = { comment: { text }, languages: ['en'], requestedAttributes: { TOXICITY: {} } };
      const { body } = await server.post('/v1alpha1/comments:analyze', request);
      caught[hateful].push(body.attributeScores.TOXICITY.summaryScore.value >= CORAL_THRESHOLD);
    }
    const blocked = rows.filter(({ decision }) => decision === 'block');
    const toxic = rows.filter(({ isToxic }) => isToxic);
    return figureTable({
      '`wikipedia-test`: `block` decisions that are right': percent(
        shareOf(blocked, ({ isToxic }) => isToxic),
      ),
      'Toxic comments that get `block`': percent(shareOf(toxic, ({ decision }) => decision === 'block')),
      'Toxic comments that get `review` or `block`': percent(
        shareOf(toxic, ({ decision }) => decision !== 'allow'),
      ),
      'All comments that get `review`': percent(shareOf(rows, ({ decision }) => decision === 'review')),
      "`hatecheck-dev`: hateful cases with the Perspective route's `TOXICITY` at 0.8 or more": percent(
        shareOf(caught[1], Boolean),
      ),
      'Harmless cases at 0.8 or more': percent(shareOf(caught[0], Boolean)),
    });
  });
}
