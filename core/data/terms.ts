import { InputError } from '../errors.js';
import { nameOf, readBlocks } from './lines.js';

/** "#" starts a comment at the start of a line or after a space, and "c#" is a term. */
const COMMENT = /(^|\s)#.*/s;
const BULLET = /^([-*•]|\d+[.)])\s+/;
const HEADER = /^(terms?|words?)$/;

/** The lines of a typed list, without comments, bullets and code fences. */
async function readEntries(path: string): Promise<string[]> {
  const entries = [];
  for await (const { lines } of readBlocks(path)) {
    for (const line of lines) entries.push(line.replace(COMMENT, '').trim().replace(BULLET, ''));
  }
  return entries.filter((entry) => !entry.startsWith('```'));
}

/**
 * Distinct terms in lower case: one on each line, or several with commas, semicolons or tabs between them.
 * @example
 * await readTerms('neutral.txt'); // ['gay', 'african american']
 */
export async function readTerms(path: string): Promise<string[]> {
  const terms = (await readEntries(path))
    .flatMap((entry) => entry.split(/[,;\t]/))
    .map((term) => term.trim().replace(/^["'“‘](.*)["'”’]$/, '$1'))
    .map((term) => term.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim())
    .filter(Boolean);
  if (/\.[ct]sv$/i.test(path) && HEADER.test(terms[0])) terms.shift();
  if (terms.length === 0) throw new InputError(`${nameOf(path)} has no terms. Write one on each line.`);
  return [...new Set(terms)];
}
