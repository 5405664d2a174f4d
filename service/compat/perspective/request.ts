import JSON5 from 'json5';
import { messageOf } from '../../../core/errors.js';
import { checker } from '../../http/validation.js';
import { invalid, PerspectiveError } from './errors.js';
import type { CommentRequest, Schema } from './schemas.js';

const MAX_COMMENT_BYTES = 20_480;
/** The lenient parser is slow, and runs on the thread that answers every request. */
const MAX_LENIENT_LENGTH = 64 * 1024;

/** Google's own samples leave their keys unquoted. */
function parse(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch (error) {
    if (body.length > MAX_LENIENT_LENGTH) throw error;
    return JSON5.parse(body);
  }
}

function camelCase(name: string): string {
  return name.replaceAll(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

/** Undoes the liberties of protocol buffers' JSON: snake_case, null for absent, one item for a list, quoted numbers. */
function canonical(value: unknown, { type, items, properties, additionalProperties }: Schema): unknown {
  if (items) return [value].flat().map((item) => canonical(item, items));
  if (typeof value === 'string' && (type === 'number' || type === 'boolean'))
    return /^(true|false|\d+(\.\d+)?)$/.test(value) ? JSON5.parse(value) : value;
  if (type !== 'object' || typeof value !== 'object' || value === null) return value;
  // PHP's json_encode writes an empty map as `[]`.
  if (Array.isArray(value)) return value.length === 0 ? {} : value;

  const fields = Object.entries(value).flatMap(([key, field]) => {
    if (additionalProperties) return [[key, canonical(field ?? {}, additionalProperties)]];
    const name = camelCase(key);
    return field !== null && Object.hasOwn(properties!, name)
      ? [[name, canonical(field, properties![name])]]
      : [];
  });
  return Object.fromEntries(fields);
}

/** Makes the function that turns a body into a checked request. */
export function requestReader<T>(schema: Schema): (body: string) => T {
  const check = checker(schema, 'The body');
  return (body) => {
    try {
      const request = canonical(parse(body.trim() || '{}'), schema);
      check(request);
      return request as T;
    } catch (error) {
      throw invalid(`Invalid JSON payload received. ${messageOf(error)}`);
    }
  };
}

export function commentOf({ comment: { text, type = 'PLAIN_TEXT' } = {} }: CommentRequest): string {
  if (!text) throw new PerspectiveError('COMMENT_EMPTY', 'Comment must be non-empty.');
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_COMMENT_BYTES) {
    const message = `Comment text was too many bytes. Value (${bytes}) exceeded limit (${MAX_COMMENT_BYTES}).`;
    throw new PerspectiveError('COMMENT_TOO_LONG', message);
  }
  if (type !== 'PLAIN_TEXT' && type !== 'TEXT_TYPE_UNSPECIFIED')
    throw invalid(`Currently, only 'PLAIN_TEXT' comments are supported, not ${type}.`);
  return text;
}

export function checkScoreType(type: string | undefined, attribute: string): void {
  if (type && type !== 'PROBABILITY' && type !== 'SCORE_TYPE_UNSPECIFIED')
    throw invalid(`Requested score type ${type} is not supported by attribute ${attribute}`);
}
