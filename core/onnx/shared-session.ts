import type { Runtime } from '../contracts.js';
import type { GraphBuilder } from './graph.js';
import { createSession, type Session } from './session.js';

export type SharedSession = Pick<Session, 'run' | 'release'>;

const opened = new Map<string, { session: Promise<Session>; users: number }>();

/**
 * For a graph that holds no weights. Models of one shape share its session, so that a new version takes over
 * the working memory of the old one in place of making its own.
 */
export async function shareSession(graph: GraphBuilder, runtime: Runtime): Promise<SharedSession> {
  const model = graph.toModel();
  const key = JSON.stringify([model, runtime]);
  const entry = opened.get(key) ?? { session: createSession(model, runtime), users: 0 };
  opened.set(key, entry);
  entry.users++;
  const session = await entry.session.catch((error: unknown) => {
    opened.delete(key);
    throw error;
  });
  let isReleased = false;
  return {
    run: session.run.bind(session),
    async release() {
      if (isReleased) return;
      isReleased = true;
      if (--entry.users > 0) return;
      opened.delete(key);
      await session.release();
    },
  };
}
