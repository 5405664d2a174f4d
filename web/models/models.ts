import { Fragment, h, type JSX } from 'preact';
import { useState } from 'preact/hooks';
import { uploadModel } from '../../client/index.js';
import { clientWith, outcomeOf, type Model, type Outcome } from '../api.js';
import { Field, onFields, Problem, shortVersion, valueIn } from '../parts.js';
import { ModelCard } from './card.js';
import type { Act } from './versions.js';

function UploadForm({ act }: { act: Act }): JSX.Element {
  function upload(fields: FormData): void {
    const name = String(fields.get('name')).trim();
    act(`Uploaded ${name}`, (admin) =>
      uploadModel(admin, name, fields.get('file') as File, { activate: fields.has('activate') }),
    );
  }
  return h(
    'form',
    { class: 'row', onSubmit: onFields(upload) },
    h(Field, { name: 'Name' }, h('input', { name: 'name', required: true, placeholder: 'toxicity' })),
    h(Field, { name: 'File' }, h('input', { name: 'file', type: 'file', accept: '.onnx', required: true })),
    h(
      'label',
      { class: 'check' },
      h('input', { name: 'activate', type: 'checkbox', defaultChecked: true }),
      'Make it active',
    ),
    h('button', { class: 'primary' }, 'Upload'),
  );
}

export function Models({ models, reload }: { models: Model[]; reload(): void }): JSX.Element {
  const [token, setToken] = useState('');
  const [state, setState] = useState<Outcome<string> & { busy?: boolean }>({});

  const act: Act = (done, change) => {
    // A second click on "Roll back" must not go back twice.
    if (state.busy) return;
    if (!token.trim()) return setState({ problem: 'Changes need the admin token. Enter it above.' });
    setState({ busy: true });
    void outcomeOf(change(clientWith(token.trim()))).then(({ data, problem }) => {
      setState(
        problem
          ? { problem }
          : { data: data ? `${done}: version ${shortVersion(data.version)}.` : `${done}.` },
      );
      reload();
    });
  };

  const tokenInput = h('input', {
    type: 'password',
    autocomplete: 'off',
    value: token,
    onInput: (event: Event) => setToken(valueIn(event)),
  });
  return h(
    Fragment,
    null,
    h(
      'section',
      { class: 'card' },
      h(
        'div',
        { class: 'heading' },
        h('h2', null, 'Upload a model'),
        h(Field, { name: 'Admin token' }, tokenInput),
      ),
      h(UploadForm, { act }),
    ),
    h(
      'div',
      { class: 'notices' },
      h('p', { class: 'notice', role: 'status' }, state.busy ? 'Working…' : state.data),
      h(Problem, state),
    ),
    models.map((model) => h(ModelCard, { key: model.name, model, act })),
  );
}
