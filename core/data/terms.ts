import { InputError } from '../errors.js';
import { nameOf, readBlocks } from './lines.js';

/** "#" starts a comment at the start of a line or after a space, and "c#" is a term. */
const COMMENT = /(^|\s)#.*/s;
const BULLET = /^([-*•]|\d+[.)])\s+/;
const HEADER = /^(terms?|words?)$/;

/** The lines of a hand-written list, without comments, bullets and empty lines. */
export async function readList(path: string): Promise<{ text: string; line: number }[]> {
  const entries = [];
  for await (const { lines, first } of readBlocks(path)) {
    for (const [index, source] of lines.entries()) {
      const text = source.replace(COMMENT, '').trim().replace(BULLET, '');
      if (text && !text.startsWith('```')) entries.push({ text, line: first + index });
    }
  }
  return entries;
}

/**
 * Distinct terms in lower case: one on each line, or several with commas, semicolons or tabs between them.
 * @example
 * await readTerms('neutral.txt'); // ['gay', 'african american']
 */
export async function readTerms(path: string): Promise<string[]> {
  const terms = (await readList(path))
    .flatMap(({ text }) => text.split(/[,;\t]/))
    .map((term) => term.trim().replace(/^["'“‘](.*)["'”’]$/, '$1'))
    .map((term) => term.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim())
    .filter(Boolean);
  if (/\.[ct]sv$/i.test(path) && HEADER.test(terms[0])) terms.shift();
  if (terms.length === 0) throw new InputError(`${nameOf(path)} has no terms. Write one on each line.`);
  return [...new Set(terms)];
}
