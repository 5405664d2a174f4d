import { createContext } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { createClient, type Schemas } from '../client/index.js';

export type Client = ReturnType<typeof createClient>;
export type Model = Schemas['ModelInfo'];
export type Reply<T> = Promise<{ data?: T; error?: { detail?: string }; response: Response }>;

/** Long enough to skip the keys of a burst, and too short to notice. */
const TYPING_PAUSE_MS = 50;

export function clientWith(token: string): Client {
  return createClient({ baseUrl: new URL('.', location.href).href, token });
}

export const Api = createContext(clientWith(''));

export interface Outcome<T> {
  data?: T;
  problem?: string;
  status?: number;
}

export async function outcomeOf<T>(reply: Reply<T>): Promise<Outcome<T>> {
  try {
    const { data, error, response } = await reply;
    const { ok, status } = response;
    return ok
      ? { data }
      : { status, problem: error?.detail ?? `The service answered with status ${status}.` };
  } catch (error) {
    return { problem: `The request did not reach the service: ${(error as Error).message}` };
  }
}

export interface Answer<T, Question> extends Outcome<T> {
  /** What this answers. While a newer question is on its way, the last answer stays. */
  asked?: Question;
  busy: boolean;
}

/** Asks again whenever the question changes, and drops the request for the old one. */
export function useAnswer<T, Question>(
  question: Question,
  ask: (signal: AbortSignal) => Reply<T>,
): Answer<T, Question> {
  const key = JSON.stringify(question);
  const [answer, setAnswer] = useState<Omit<Answer<T, Question>, 'busy'> & { key?: string }>({});
  useEffect(() => {
    const controller = new AbortController();
    async function run(): Promise<void> {
      const outcome = await outcomeOf(ask(controller.signal));
      if (!controller.signal.aborted) setAnswer({ ...outcome, key, asked: question });
    }
    const timer = setTimeout(run, answer.key ? TYPING_PAUSE_MS : 0);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [key]);
  return { ...answer, busy: answer.key !== key };
}

/** The parameters that pin a request to one version. */
export function pinned({ name, version }: Schemas['ModelRef']): {
  path: { name: string };
  query: { version: string };
} {
  return { path: { name }, query: { version } };
}
