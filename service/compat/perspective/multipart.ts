import { STATUS_CODES } from 'node:http';
import { MIMEType } from 'node:util';
import { invalid } from './errors.js';

/** The most that Google's clients put in one batch. */
const MAX_CALLS = 1000;
const MAX_HEAD_LENGTH = 16 * 1024;

export interface Part {
  id?: string;
  /** The HTTP request that the part holds, not yet parsed. */
  request: string;
}

export interface Message {
  firstLine: string;
  header(name: string): string | undefined;
  body: string;
}

/** Google's Python client ends its lines with a bare LF, which multipart parsers refuse. */
export function readMessage(text: string): Message {
  const [head] = text.slice(0, MAX_HEAD_LENGTH).split(/\r?\n\r?\n/, 1);
  const unfolded = head.replaceAll(/\r?\n(?=[ \t])/g, '');
  return {
    firstLine: head.split(/\r?\n/, 1)[0],
    header: (name) => new RegExp(`^${name}:(.*)`, 'im').exec(unfolded)?.[1].trim(),
    body: text.slice(head.length).trimStart(),
  };
}

export function readParts(contentType: string, body: string): Part[] {
  const boundary =
    /^multipart\/mixed\s*;/i.test(contentType) && new MIMEType(contentType).params.get('boundary');
  if (!boundary) throw invalid('A batch needs "Content-Type: multipart/mixed" with a boundary.');

  const [, ...pieces] = `\n${body}`.split(`\n--${boundary}`, MAX_CALLS + 3);
  if (pieces.length > MAX_CALLS + 1) throw invalid(`A batch holds at most ${MAX_CALLS} calls.`);
  if (!pieces.pop()?.startsWith('--')) throw invalid('The batch does not end with its closing boundary.');
  if (pieces.length === 0) throw invalid('The batch holds no calls.');
  return pieces
    .map(readMessage)
    .map(({ header, body }) => ({ id: header('content-id')?.replaceAll(/^<|>$/g, ''), request: body }));
}

export function replyPart(boundary: string, { id }: Part, status: number, reply: object): string {
  const json = JSON.stringify(reply);
  return [
    `--${boundary}`,
    'Content-Type: application/http',
    ...(id === undefined ? [] : [`Content-ID: <response-${id}>`]),
    '',
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Content-Type: application/json; charset=UTF-8',
    `Content-Length: ${Buffer.byteLength(json)}`,
    '',
    json,
    '',
  ].join('\r\n');
}
