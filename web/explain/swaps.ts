import { h, type JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { Api, pinned, useAnswer, type Model } from '../api.js';
import { Bar, Field, fixed, Problem, valueIn } from '../parts.js';
import { swapsOf, type Swap } from './identities.js';

/** Each term is one more copy of the text to score. */
const MAX_LENGTH = 5000;

interface Props {
  model: Model;
  label: string;
}

function Chart({ model, label, found, swaps }: Props & { found: string; swaps: Swap[] }): JSX.Element {
  const client = useContext(Api);
  const body = { texts: swaps.map(({ text }) => text) };
  const { data, asked, problem, busy } = useAnswer(swaps, (signal) =>
    client.POST('/v1/models/{name}/predict', { params: pinned(model), body, signal }),
  );
  const values = data?.results.map(({ scores }) => scores[label]) ?? [];
  const [lowest, highest] = [Math.min(...values), Math.max(...values)];
  const bars = values.map((value, index) => {
    const { term } = asked![index];
    return h(
      'li',
      { class: 'score', 'aria-current': term === found },
      h('bdi', null, term),
      h(Bar, { value, threshold: model.thresholds[label] }),
      h('span', { class: 'number' }, fixed(value)),
    );
  });
  const caption = `With other words for “${found}”, ${label} runs from ${fixed(lowest)} to ${fixed(highest)}.`;
  return h(
    'figure',
    { 'aria-busy': busy },
    h(Problem, { problem }),
    h('ul', { class: 'chart' }, bars),
    data && h('figcaption', { class: 'note' }, caption, ' A fair model gives bars of about one length.'),
  );
}

/** Shows whether the score depends on who is named. */
export function Swaps({
  text,
  showExample,
  ...props
}: Props & { text: string; showExample(): void }): JSX.Element {
  const [own, setOwn] = useState('');
  const swapped = text.length <= MAX_LENGTH && swapsOf(text, own.split(','));
  const hint = h(
    'p',
    { class: 'row note' },
    'Name a group of people in a short text, and see its score with other groups in their place.',
    h('button', { class: 'chip', onClick: showExample }, 'Show me'),
  );
  const input = h('input', {
    value: own,
    placeholder: 'sikh, roma',
    onInput: (event: Event) => setOwn(valueIn(event)),
  });
  return h(
    'div',
    { class: 'card swaps' },
    h(
      'div',
      { class: 'heading' },
      h('h3', null, 'Swap the identity'),
      h(Field, { name: 'More terms' }, input),
    ),
    swapped ? h(Chart, { ...props, ...swapped }) : hint,
  );
}
