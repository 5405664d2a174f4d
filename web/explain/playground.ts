import { Fragment, h, type JSX } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { Api, pinned, useAnswer, type Model } from '../api.js';
import { Problem } from '../parts.js';
import { Composer } from './composer.js';
import { Report } from './report.js';
import { choicesIn, settingsIn, type Choice, type Settings, type SettingsProps } from './settings.js';

/** Versions of one model may differ in their labels and methods, so each is looked up. */
function VersionReport({ choice, ...props }: SettingsProps & { choice: Choice }): JSX.Element {
  const client = useContext(Api);
  const { data: model, problem } = useAnswer(choice, (signal) =>
    client.GET('/v1/models/{name}', { params: pinned(choice), signal }),
  );
  return h(Fragment, null, h(Problem, { problem }), model && h(Report, { model, ...props }));
}

export function Playground({ models }: { models: Model[] }): JSX.Element {
  const [settings, setSettings] = useState(() => settingsIn(location.hash));
  const change = (changes: Partial<Settings>): void => setSettings((old) => ({ ...old, ...changes }));
  useEffect(
    () =>
      addEventListener('hashchange', () => location.hash.includes('=') && change(settingsIn(location.hash))),
    [],
  );

  const choices = choicesIn(models);
  const find = (id: string): Choice | undefined => choices.find((choice) => choice.id === id);
  const chosen = [find(settings.model) ?? choices[0], find(settings.rival)].filter(
    (choice) => choice !== undefined,
  );
  const reports = chosen.map((choice, place) =>
    h(VersionReport, { key: `${place} ${choice.name} ${choice.version}`, choice, settings, change }),
  );
  const shown = { ...settings, model: chosen[0].id, rival: chosen[1]?.id ?? '' };
  return h(
    Fragment,
    null,
    h(Composer, { settings: shown, choices, change }),
    h('div', { class: 'reports' }, reports),
  );
}
