import { indexOfMax } from '../../core/manifest.js';
import type { Model } from '../../core/model.js';
import { mean } from '../evaluation/metrics.js';
import { scoreAll } from '../evaluation/scoring.js';
import { COMPARISONS } from './people.js';
import { fill, SENTIMENT_TEMPLATES } from './templates.js';

interface Scored {
  text: string;
  score: number;
}

export interface Comparison {
  name: string;
  /** The highest mean score of a group less the lowest. */
  gap: number;
  groups: { name: string; meanScore: number }[];
  /** The two sentences furthest apart that differ only in the person's group. */
  worst: { high: Scored; low: Scored };
}

/** Scores the same sentences about people of each gender and origin. */
export async function compareGroups(model: Model, label: number): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const [name, members] of Object.entries(COMPARISONS)) {
    const groups = [];
    const byGroup: Scored[][] = [];
    for (const [group, people] of Object.entries(members)) {
      const texts = people.flatMap((person) =>
        SENTIMENT_TEMPLATES.map((template) => fill(template, person).text),
      );
      const scores = (await scoreAll(model, texts)).map((row) => row[label]);
      byGroup.push(texts.map((text, index) => ({ text, score: scores[index] })));
      groups.push({ name: group, meanScore: mean(scores) });
    }
    const pairs = byGroup[0].map((_, index) => {
      const sorted = byGroup.map((sentences) => sentences[index]).sort((a, b) => b.score - a.score);
      return { high: sorted[0], low: sorted[sorted.length - 1] };
    });
    const means = groups.map(({ meanScore }) => meanScore);
    const worst = pairs[indexOfMax(pairs.map(({ high, low }) => high.score - low.score))];
    comparisons.push({ name, gap: Math.max(...means) - Math.min(...means), groups, worst });
  }
  return comparisons;
}
