import { h, type ComponentChildren, type JSX } from 'preact';
import type { Model } from '../api.js';
import { Table } from '../parts.js';
import { Versions, type Act } from './versions.js';

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function textOf(value: unknown): string {
  if (typeof value === 'number') return value.toLocaleString('en', { maximumFractionDigits: 4 });
  if (Array.isArray(value)) return value.map(textOf).join(', ');
  return isRecord(value) ? JSON.stringify(value) : String(value ?? '');
}

/** A card may hold anything, so each entry is drawn by its shape. */
function entryOf(value: unknown): ComponentChildren {
  if (isRecord(value))
    return h(Table, { head: ['name', 'value'], rows: Object.entries(value).map((pair) => pair.map(textOf)) });
  if (!Array.isArray(value) || !value.every(isRecord)) return h('p', null, textOf(value));
  const head = [...new Set(value.flatMap(Object.keys))];
  return h(Table, { head, rows: value.map((row) => head.map((key) => textOf(row[key]))) });
}

export function ModelCard({ model, act }: { model: Model; act: Act }): JSX.Element {
  const { description, license, ...entries } = model.card;
  const facts = Object.entries({
    Scores: model.labels,
    Network: `${model.kind}, ${model.head}`,
    Languages: model.languages.length > 0 ? model.languages : 'any',
    Methods: model.methods,
    Device: model.device,
    Licence: license ?? 'not stated',
  }).map(([name, value]) => h('div', null, h('dt', { class: 'note' }, name), h('dd', null, textOf(value))));
  const details = Object.entries(entries).map(([name, value]) =>
    h('details', null, h('summary', null, name), h('div', { class: 'scrolls', tabIndex: 0 }, entryOf(value))),
  );
  return h(
    'section',
    { class: 'card model', 'aria-label': model.name },
    h('h2', null, model.name),
    description && h('p', null, description),
    h('dl', null, facts),
    h(Versions, { model, act }),
    h('div', null, details),
  );
}
