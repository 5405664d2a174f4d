import { h, type JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { Api, useAnswer, type Model } from '../api.js';
import { Problem } from '../parts.js';

const SIGNS: Record<Schemas['Decision'], string> = { allow: '✓', review: '!', block: '✕' };

function causeOf({ decision, reasons }: Schemas['Moderation']): string {
  const causes = reasons.filter((reason) => reason.decision === decision);
  if (causes.length === 0) return 'under every threshold';
  return `for ${causes.map(({ label, kind }) => label ?? `its ${kind}`).join(', ')}`;
}

/** What `/v1/moderate` does with the text under this model's own thresholds. */
export function Decision({ model: { name, version }, text }: { model: Model; text: string }): JSX.Element {
  const client = useContext(Api);
  const { data, problem, busy } = useAnswer(text, (signal) =>
    client.POST('/v1/moderate', {
      params: { query: { version } },
      body: { text, policy: { model: name } },
      signal,
    }),
  );
  const result = data?.results[0];
  const isMasked = result?.reasons.some(({ spans }) => spans.length > 0);
  return h(
    'div',
    { class: 'decision', 'aria-busy': busy },
    h(Problem, { problem }),
    h(
      'p',
      { class: `verdict ${result?.decision ?? ''}`, role: 'status' },
      result && [
        h('b', { 'aria-hidden': true }, SIGNS[result.decision]),
        h('strong', null, result.decision),
        causeOf(result),
      ],
    ),
    isMasked && h('blockquote', { dir: 'auto', tabIndex: 0, 'aria-label': 'Masked text' }, result!.redacted),
  );
}
