import { pipeline } from 'node:stream/promises';
import type { Response } from 'express';
import pLimit from 'p-limit';
import type { ServiceConfig } from '../config.js';
import { ServiceError } from '../errors.js';
import { withFile } from '../files.js';
import type { ModelVersion } from '../models/catalog.js';
import type { Changes } from '../models/changes.js';
import type { Store } from '../store/store.js';
import { receiveFile } from '../upload/receive.js';
import { tryModel } from '../upload/trial.js';
import type { Handler } from './operations.js';

/** Each may hold 1 GB of the temporary folder. */
const MAX_UPLOADS = 16;

function sendVersion(response: Response, model: ModelVersion): void {
  response.locals.model = model;
  response.json({ name: model.name, version: model.version });
}

export function adminHandlers(
  changes: Changes,
  store: Store,
  config: ServiceConfig,
): Record<string, Handler> {
  const uploads = pLimit(MAX_UPLOADS);
  const trials = pLimit(1);

  return {
    async uploadModel({ name, activate }, request, response) {
      if (uploads.activeCount >= MAX_UPLOADS) {
        throw new ServiceError(429, `${MAX_UPLOADS} uploads are under way. Try again when one has ended.`);
      }
      const model = await uploads(() =>
        withFile(receiveFile(request), async (file) => {
          const tried = await trials(() => tryModel(file, config));
          return changes.add(name, file, tried, activate);
        }),
      );
      sendVersion(response.status(201), model);
    },

    activateVersion: async ({ name, version }, _, response) =>
      sendVersion(response, await changes.activate(name, version!)),

    rollBack: async ({ name }, _, response) => sendVersion(response, await changes.rollBack(name)),

    async deleteVersion({ name, version }, _, response) {
      await changes.removeVersion(name, version!);
      response.status(204).end();
    },

    async deleteModel({ name }, _, response) {
      await changes.removeModel(name);
      response.status(204).end();
    },

    async exportFeedback(_, __, response) {
      await pipeline(
        await store.readFeedback(),
        response.type('text/plain').set('x-content-type-options', 'nosniff'),
      );
    },
  };
}
