import { h, type JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { Api, pinned, useAnswer, type Model } from '../api.js';
import { fixed, Problem, signed } from '../parts.js';
import { METHODS, type Method } from './settings.js';
import { Shaded, type Token } from './shaded.js';

function footnoteOf({ ig, lime, cosine, counterfactual }: Schemas['Explanations']): string | undefined {
  if (ig) {
    const total = ig.tokens.reduce((sum, { weight }) => sum + weight, 0);
    return `${fixed(ig.baselineScore)} with no words, ${signed(total)} from these`;
  }
  if (lime) return `${lime.samples.toLocaleString('en')} samples, fit R² ${lime.r2.toFixed(2)}`;
  if (cosine) return 'A stronger shade is nearer. This ranks words, and does not say which way they push';
  if (!counterfactual) return undefined;
  return counterfactual.found
    ? `Without the marked words it scores ${fixed(counterfactual.score)}`
    : 'No removal that was tried changes the label';
}

function WordDetail({
  model,
  token: { text: word, weight, polarity },
}: {
  model: Model;
  token: Token;
}): JSX.Element {
  const client = useContext(Api);
  const { path, query } = pinned(model);
  const { data, problem, busy } = useAnswer(word, (signal) =>
    client.GET('/v1/models/{name}/neighbors', {
      params: { path, query: { ...query, word, limit: 6 } },
      signal,
    }),
  );
  const neighbors = data?.neighbors.map(({ word, similarity }) =>
    h('li', { class: 'chip' }, h('bdi', null, word), ' ', h('small', null, similarity.toFixed(2))),
  );
  return h(
    'div',
    { class: 'detail', role: 'status', 'aria-busy': busy },
    h(
      'p',
      null,
      h('bdi', null, word),
      ` weighs ${signed(weight)}`,
      polarity !== undefined && `, with a lexicon polarity of ${signed(polarity)}`,
      '. Its nearest words:',
    ),
    h('ul', { class: 'row' }, neighbors),
    h(Problem, { problem }),
  );
}

interface Props {
  model: Model;
  method: Method;
  text: string;
  label: string;
}

/** Each method has its own request, so that a slow one holds up no other. */
export function MethodPanel({ model, method, text, label }: Props): JSX.Element {
  const client = useContext(Api);
  const body = { text, label, methods: [method] };
  const { data, asked, problem, busy } = useAnswer(body, (signal) =>
    client.POST('/v1/models/{name}/explain', { params: pinned(model), body, signal }),
  );
  const explanations = data?.results[0].explanations ?? {};
  const tokens = explanations[method]?.tokens;

  const [picked, pick] = useState<Token>();
  const selected = tokens?.find(({ start, text }) => start === picked?.start && text === picked.text);
  const { title, about } = METHODS[method];
  return h(
    'div',
    { class: 'method', role: 'group', 'aria-label': title, 'aria-busy': busy },
    h('div', { class: 'heading' }, h('h3', null, title), h('span', { class: 'note' }, about)),
    h(Problem, { problem }),
    tokens && h(Shaded, { text: asked!.text, tokens, areRanks: method === 'cosine', selected, pick }),
    h('p', { class: 'note' }, footnoteOf(explanations)),
    selected && h(WordDetail, { model, token: selected }),
  );
}
