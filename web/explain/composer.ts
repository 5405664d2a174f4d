import { h, type JSX } from 'preact';
import { Field, valueIn } from '../parts.js';
import { EXAMPLES, linkTo, METHODS, type Choice, type Method, type SettingsProps } from './settings.js';

interface Props extends SettingsProps {
  choices: Choice[];
}

export function Composer({ settings, choices, change }: Props): JSX.Element {
  function picker(setting: 'model' | 'rival', offered: Pick<Choice, 'id' | 'title'>[]): JSX.Element {
    return h(
      'select',
      { value: settings[setting], onChange: (event: Event) => change({ [setting]: valueIn(event) }) },
      offered.map(({ id, title }) => h('option', { value: id }, title)),
    );
  }

  const all = Object.keys(METHODS) as Method[];
  const toggles = all.map((method) => {
    const toggled = all.filter((each) => settings.methods.includes(each) !== (each === method));
    const checked = settings.methods.includes(method);
    const box = h('input', { type: 'checkbox', checked, onChange: () => change({ methods: toggled }) });
    return h('label', { class: 'check' }, box, METHODS[method].title);
  });

  const examples = Object.entries(EXAMPLES).map(([name, { text, model }]) => {
    // A chosen version of the example's model stays chosen.
    const other = settings.model.split('@')[0] === model ? {} : { model, rival: '' };
    return h('button', { class: 'chip', onClick: () => change({ text, ...other }) }, name);
  });

  return h(
    'section',
    { class: 'card composer', 'aria-label': 'Input' },
    h('textarea', {
      'aria-label': 'Text to score',
      placeholder: 'Type a comment',
      rows: 2,
      dir: 'auto',
      // Some browsers send what they check to their makers.
      spellcheck: false,
      value: settings.text,
      onInput: (event: Event) => change({ text: valueIn(event) }),
    }),
    h(
      'div',
      { class: 'row' },
      h('span', { class: 'note' }, 'Try'),
      examples,
      h('a', { class: 'share', href: linkTo(settings) }, 'Link to this view'),
    ),
    h(
      'div',
      { class: 'row controls' },
      h(Field, { name: 'Model' }, picker('model', choices)),
      h(Field, { name: 'Compare with' }, picker('rival', [{ id: '', title: 'nothing' }, ...choices])),
      h('div', { class: 'row', role: 'group', 'aria-label': 'Methods' }, toggles),
    ),
  );
}
