import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, renameSync, rmSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FolderStore } from '../../../service/store/folder.js';
import type { ObjectStore } from '../../../service/store/objects.js';
import { S3Store } from '../../../service/store/s3.js';

/** An empty store that a test can take away and bring back. */
export interface TestStore {
  location: string;
  env: Record<string, string>;
  objects: ObjectStore;
  setUp(isUp: boolean): void;
  remove(): void;
}

async function folderStore(): Promise<TestStore> {
  const parent = mkdtempSync(join(tmpdir(), 'priorlens-store-'));
  const [location, away] = [join(parent, 'store'), join(parent, 'away')];
  return {
    location,
    env: {},
    objects: new FolderStore(location),
    setUp: (isUp) => (isUp ? renameSync(away, location) : renameSync(location, away)),
    remove: () => rmSync(parent, { recursive: true }),
  };
}

/** The server of .ci/checks/s3.sh, behind a relay that the test can cut. */
async function s3Store(): Promise<TestStore> {
  const sockets = new Set<Socket>();
  let isUp = true;
  const relay = createServer({ noDelay: true }, (client) => {
    if (!isUp) return void client.destroy();
    const server = connect({ port: Number(process.env.TEST_S3_PORT), host: '127.0.0.1', noDelay: true });
    for (const socket of [client, server]) sockets.add(socket.on('error', () => client.destroy()));
    client.pipe(server).pipe(client);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const setUp = (up: boolean) => {
    isUp = up;
    for (const socket of sockets) socket.destroy();
  };

  const remove = () => {
    relay.close();
    setUp(false);
  };

  const location = `s3://models/a&b c/${randomUUID()}`;
  const env = {
    AWS_ENDPOINT_URL: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    AWS_ACCESS_KEY_ID: 'test',
    AWS_SECRET_ACCESS_KEY: process.env.TEST_S3_SECRET!,
  };
  return { location, env, objects: new S3Store(location, env), setUp, remove };
}

export const newStore = process.env.TEST_S3_PORT ? s3Store : folderStore;
