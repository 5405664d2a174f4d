import { h, type JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { Api, pinned, useAnswer, type Model } from '../api.js';
import { Bar, fixed, Problem, shortVersion } from '../parts.js';
import { Decision } from './decision.js';
import { MethodPanel } from './method.js';
import { IDENTITY_EXAMPLE, type SettingsProps } from './settings.js';
import { Swaps } from './swaps.js';

interface Props extends SettingsProps {
  model: Model;
}

function highest(scores: Record<string, number>): string {
  return Object.keys(scores).reduce((best, label) => (scores[label] > scores[best] ? label : best));
}

/** All that one version of one model says about the text. */
export function Report({ model, settings: { text, methods, label: wanted }, change }: Props): JSX.Element {
  const client = useContext(Api);
  const { data, problem, busy } = useAnswer(text, (signal) =>
    client.POST('/v1/models/{name}/predict', { params: pinned(model), body: { text }, signal }),
  );
  const result = data?.results[0];
  const byDefault = model.head === 'softmax' && result ? highest(result.scores) : model.labels[0];
  const label = model.labels.includes(wanted) ? wanted : byDefault;

  const scores = Object.entries(result?.scores ?? {}).map(([name, value]) =>
    h(
      'button',
      { class: 'score', 'aria-pressed': name === label, onClick: () => change({ label: name }) },
      h('span', null, name),
      h(Bar, { value, threshold: model.thresholds[name] }),
      h('span', { class: 'number' }, fixed(value)),
    ),
  );
  const verdict =
    Object.keys(model.moderation ?? {}).length > 0
      ? h(Decision, { model, text })
      : h(
          'p',
          { class: 'verdict', role: 'status' },
          h('strong', null, result?.labels.join(', ') || 'no label'),
        );
  const isForeign = result && !result.language.supported;

  const summary = h(
    'div',
    { class: 'card summary', 'aria-busy': busy },
    h(
      'div',
      { class: 'heading' },
      h('h2', null, model.name, ' ', h('code', null, shortVersion(model.version))),
      h('span', { class: 'note' }, `${model.kind} on ${model.device}`),
    ),
    h(Problem, {
      problem: isForeign
        ? `This model cannot read this language (${result.language.code}), so its scores show nothing.`
        : problem,
    }),
    !problem && verdict,
    h('div', { class: 'scores', role: 'group', 'aria-label': 'Scores' }, scores),
    scores.length > 1 &&
      h('p', { class: 'note' }, 'Choose a score to explain it. A tick marks its threshold.'),
  );
  const legend = h(
    'p',
    { class: 'legend note' },
    h('span', { class: 'word up' }, `raises ${label}`),
    h('span', { class: 'word down' }, 'lowers it'),
    'Click a word for its weight and neighbours.',
  );
  const panels = methods.map((method) => h(MethodPanel, { key: method, model, method, text, label }));
  return h(
    'div',
    { class: 'report' },
    summary,
    !problem &&
      methods.length > 0 &&
      h('div', { class: 'card' }, h('div', { class: 'methods' }, panels), legend),
    !problem && h(Swaps, { model, text, label, showExample: () => change({ text: IDENTITY_EXAMPLE }) }),
  );
}
