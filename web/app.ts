import { Fragment, h, render, type JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { Api, clientWith, useAnswer } from './api.js';
import { Playground } from './explain/playground.js';
import { Header } from './header.js';
import { Models } from './models/models.js';
import { Field, onFields, Problem } from './parts.js';

function KeyForm({ wasWrong, onKey }: { wasWrong: boolean; onKey(key: string): void }): JSX.Element {
  return h(
    'form',
    { class: 'card gate', onSubmit: onFields((fields) => onKey(String(fields.get('key')).trim())) },
    h('h2', null, 'This service needs an API key'),
    h('p', { class: 'note' }, 'The page forgets it when you close or reload it.'),
    h(Field, { name: 'API key' }, h('input', { name: 'key', type: 'password', required: true })),
    h('button', { class: 'primary' }, 'Continue'),
    h(Problem, { problem: wasWrong ? 'The service does not know that key.' : undefined }),
  );
}

function App(): JSX.Element {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener('hashchange', () => setHash(location.hash)), []);
  const onModels = hash === '#models';

  const [key, setKey] = useState('');
  const [changes, setChanges] = useState(0);
  const reload = (): void => setChanges((count) => count + 1);
  const client = useMemo(() => clientWith(key), [key]);
  const list = useAnswer({ key, changes, onModels }, (signal) => client.GET('/v1/models', { signal }));
  const models = list.data?.models;

  const views = models && [
    // Hidden and not removed, so that the text is still there after a look at the models.
    h('div', { hidden: onModels }, h(Playground, { models })),
    onModels && h(Models, { models, reload }),
  ];
  const failure = list.problem && [h(Problem, list), h('button', { onClick: reload }, 'Try again')];
  const needsKey = list.status === 401 || (key !== '' && !models);
  const gate = h(KeyForm, { wasWrong: key !== '' && !list.busy && list.status === 401, onKey: setKey });
  return h(
    Fragment,
    null,
    h(Header, { current: onModels ? 'Models' : 'Playground' }),
    h(
      Api.Provider,
      { value: client },
      h('main', null, views, list.status !== 401 && failure, needsKey && gate),
    ),
  );
}

render(h(App, null), document.getElementById('app')!);
