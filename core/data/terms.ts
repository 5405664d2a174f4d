import { InputError } from '../errors.js';
import { nameOf, readBlocks } from './lines.js';

/** "#" starts a comment at the start of a line or after a space, and "c#" is a term. */
const COMMENT = /(^|\s)#.*/s;
const BULLET = /^([-*•]|\d+[.)])\s+/;
const HEADER = /^(terms?|words?)$/;
const FENCE = /^\s*```/;

async function readLines(path: string): Promise<string[]> {
  const blocks = [];
  for await (const { lines } of readBlocks(path)) blocks.push(lines);
  return blocks.flat();
}

/**
 * Distinct terms in lower case: one on each line, or several with commas, semicolons or tabs between them.
 * @example
 * await readTerms('neutral.txt'); // ['gay', 'african american']
 */
export async function readTerms(path: string): Promise<string[]> {
  const lines = await readLines(path);
  const terms = lines
    .filter((line) => !FENCE.test(line))
    .map((line) => line.replace(COMMENT, '').trim().replace(BULLET, ''))
    .flatMap((entry) => entry.split(/[,;\t]/))
    .map((term) => term.trim().replace(/^["'“‘](.*)["'”’]$/, '$1'))
    .map((term) => term.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim())
    .filter(Boolean);
  if (/\.[ct]sv$/i.test(path) && HEADER.test(terms[0])) terms.shift();
  if (terms.length > 0) return [...new Set(terms)];
  const fix = lines.some((line) => COMMENT.test(line))
    ? 'All of its lines are commented out: remove the "#" before each term that you want.'
    : 'Write one on each line.';
  throw new InputError(`${nameOf(path)} has no terms. ${fix}`);
}
