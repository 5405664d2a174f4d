import { once } from 'node:events';
import { connect } from 'node:net';

const WARM_UP_SECONDS = 2;

export interface Load {
  path: string;
  /** Sent in turn, so that no two requests in a row are the same. */
  bodies: object[];
  connections: number;
  seconds: number;
}

/**
 * Requests a second. It speaks HTTP on bare sockets, because an ordinary client would take as much of a
 * small machine as the server that it measures.
 */
export async function requestRate(
  origin: string,
  { path, bodies, connections, seconds }: Load,
): Promise<number> {
  const { hostname, port, host } = new URL(origin);
  const requests = bodies.map((body) => {
    const json = JSON.stringify(body);
    const headers = `Host: ${host}\r\nContent-Type: application/json\r\nContent-Length: ${Buffer.byteLength(json)}`;
    return Buffer.from(`POST ${path} HTTP/1.1\r\n${headers}\r\n\r\n${json}`);
  });
  let sent = 0;

  async function keepAsking(until: number): Promise<void> {
    const socket = connect(Number(port), hostname).setNoDelay();
    const ask = (): unknown =>
      performance.now() < until ? socket.write(requests[sent++ % requests.length]) : socket.end();
    let awaited = 0;
    socket.on('data', (chunk: Buffer) => {
      if (awaited === 0) {
        const head = chunk.toString('latin1', 0, chunk.indexOf('\r\n\r\n') + 4);
        if (!head.startsWith('HTTP/1.1 200')) return socket.destroy(new Error(`${path} answered ${chunk}`));
        awaited = head.length + Number(/content-length: (\d+)/i.exec(head)![1]);
      }
      awaited -= chunk.length;
      return awaited === 0 && ask();
    });
    ask();
    await once(socket, 'close');
  }

  async function rateOver(duration: number): Promise<number> {
    const [started, before] = [performance.now(), sent];
    await Promise.all(Array.from({ length: connections }, () => keepAsking(started + duration * 1000)));
    return ((sent - before) * 1000) / (performance.now() - started);
  }
  await rateOver(Math.min(WARM_UP_SECONDS, seconds / 2));
  return rateOver(seconds);
}
