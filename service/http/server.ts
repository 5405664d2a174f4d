import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Express } from 'express';
import { STALL_MS } from './exchange.js';

const UPLOAD_MS = 60 * 60_000;
/** Longer than load balancers keep an idle connection, so they never reuse one that is closing. */
const KEEP_ALIVE_MS = 75_000;
/** How long a stop leaves idle connections open, for requests that are already on their way. */
const LINGER_MS = 250;
/** Within the 30 s that Kubernetes allows by default. */
const DRAIN_MS = 25_000;

export interface Listener {
  url: string;
  /** Stops listening, and resolves when the requests in flight are answered. */
  close(): Promise<void>;
}

/** Express swaps the prototype of each request and response, which slows all of Node's HTTP code. These are born with it. */
function classesFor(app: Express): object {
  class Request extends IncomingMessage {}
  class Response extends ServerResponse {}
  app.request = Object.setPrototypeOf(Request.prototype, app.request);
  app.response = Object.setPrototypeOf(Response.prototype, app.response);
  return { IncomingMessage: Request, ServerResponse: Response };
}

export async function listen(app: Express, port: number, host: string): Promise<Listener> {
  let closing = false;

  function handle(request: IncomingMessage, response: ServerResponse): void {
    if (closing) response.setHeader('connection', 'close');
    const { socket } = request;
    const deadline = setTimeout(() => {
      const isUpload = request.method === 'PUT' && !response.writableEnded;
      if (!request.complete && !isUpload) socket.destroy();
    }, STALL_MS);
    request.on('close', () => clearTimeout(deadline));
    app(request, response);
  }

  const timeouts = { headersTimeout: STALL_MS, requestTimeout: UPLOAD_MS, keepAliveTimeout: KEEP_ALIVE_MS };
  const server = createServer({ ...classesFor(app), ...timeouts, connectionsCheckingInterval: 5000 }, handle);
  // A client that asks first sends its body only once a route starts to read it, so after the key check.
  server.on('checkContinue', (request, response) => {
    request.on('newListener', function invite(event) {
      if (event !== 'data' && event !== 'readable') return;
      request.off('newListener', invite);
      response.writeContinue();
    });
    handle(request, response);
  });
  await once(server.listen({ port, host, backlog: 4096 }), 'listening');

  const { address, family, port: bound } = server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${bound}`,
    async close() {
      closing = true;
      await sleep(LINGER_MS);
      const sweeper = setInterval(() => server.closeIdleConnections(), LINGER_MS);
      const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await once(server.close(), 'close');
      clearInterval(sweeper);
      clearTimeout(deadline);
    },
  };
}
