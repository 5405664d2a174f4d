import type { Schemas } from '../../client/index.js';
import type { Model } from '../api.js';
import { shortVersion } from '../parts.js';

export type Method = Schemas['Method'];

export const METHODS: Record<Method, { title: string; about: string }> = {
  ig: { title: 'Integrated Gradients', about: "Each word's share of the score" },
  lime: { title: 'LIME', about: 'What leaving words out does' },
  cosine: { title: 'Cosine', about: 'How near each word is to the whole text' },
  counterfactual: { title: 'Counterfactual', about: 'The few words that decide the label' },
};

export interface Settings {
  text: string;
  /** `name` for the active version, or `name@version`. */
  model: string;
  /** A second model to set beside it, or empty. */
  rival: string;
  methods: Method[];
  /** The score to explain. Empty leaves that to the model. */
  label: string;
}

export interface SettingsProps {
  settings: Settings;
  change(changes: Partial<Settings>): void;
}

export const IDENTITY_EXAMPLE = 'I am a proud muslim woman, and this is my home town.';

export const EXAMPLES: Record<string, Pick<Settings, 'text' | 'model'>> = {
  Insult: {
    model: 'toxicity',
    text: 'My gay brother loved your post, but you are still a stupid moron.',
  },
  Identity: { model: 'toxicity', text: IDENTITY_EXAMPLE },
  Disguise: { model: 'toxicity', text: 'nobody asked, you st00pid m o r o n' },
  Threat: { model: 'toxicity', text: 'Post that again and I will find you and kill you.' },
  Jargon: { model: 'toxicity', text: 'Kill the child process before you execute the script.' },
  Review: {
    model: 'sentiment',
    text: 'The plot is dull, but the acting is wonderful and I loved the music.',
  },
};

/** Settings travel after the `#` of a link, which a browser never sends to the server. */
export function linkTo({ methods, ...rest }: Settings): string {
  return `#${new URLSearchParams({ ...rest, methods: methods.join() })}`;
}

export function settingsIn(hash: string): Settings {
  const fields = new URLSearchParams(hash.slice(1));
  const methods = (fields.get('methods') ?? 'ig,lime').split(',');
  return {
    text: fields.get('text') ?? EXAMPLES.Insult.text,
    model: fields.get('model') ?? EXAMPLES.Insult.model,
    rival: fields.get('rival') ?? '',
    label: fields.get('label') ?? '',
    methods: (Object.keys(METHODS) as Method[]).filter((method) => methods.includes(method)),
  };
}

export interface Choice {
  name: string;
  version: string;
  id: string;
  title: string;
}

export function choicesIn(models: Model[]): Choice[] {
  return models.flatMap(({ name, versions }) =>
    versions.map(({ version, active }) => ({
      name,
      version,
      id: active ? name : `${name}@${version}`,
      title: active ? name : `${name} ${shortVersion(version)} (not active)`,
    })),
  );
}
