import { InputError } from '../errors.js';
import { nameOf } from './lines.js';
import { listed, sameName, textColumns } from './names.js';

/** These names outrank the others that texts go by. */
const PLAINEST_NAMES = ['text', 'comment_text'];
/** An id, a count, a date or a link. */
const CODE = /^(|[\d ,.:/-]+|(?=.*\d)[\w.:+-]+|https?:\/\/\S+)$/u;
const PROSE = /\p{L} \p{L}/u;

/**
 * The index of the text column, judged by its name and its cells.
 * @param sample the first rows, if any have arrived
 */
export function chooseTextColumn(
  path: string,
  columns: string[],
  sample: string[][],
  asked?: string,
): number {
  function refuse(cause: string, fix = 'Choose one with --text-column.'): never {
    throw new InputError(`${nameOf(path)} has ${cause}. ${fix}`, 'textColumn');
  }
  const named = textColumns(columns, asked);
  const namesOf = (indexes: number[]): string => listed(indexes.map((index) => columns[index]));
  const all = `Its columns are: ${listed(columns)}`;
  if (named.length === 0) {
    const fix = 'Choose one with --text-column, or use --format lines if each line is a text.';
    refuse(`no ${asked ? `column "${asked}"` : 'text column'}. ${all}`, fix);
  }

  const holdsCodes = (index: number): boolean =>
    sample.length > 0 && sample.every((cells) => CODE.test(cells[index]?.trim() ?? ''));
  const worded = named.filter((index) => !holdsCodes(index));
  const candidates = worded.length > 0 ? worded : named;
  const [plainest] = PLAINEST_NAMES.flatMap((name) =>
    named.filter((index) => sameName(columns[index], name)),
  );
  const chosen = plainest ?? candidates[0];
  if (named.filter((index) => sameName(columns[index], columns[chosen])).length > 1)
    refuse(`two columns named "${columns[chosen]}"`, 'Rename one.');
  if (plainest !== undefined || asked !== undefined) return chosen;

  if (candidates.length > 1) refuse(`several columns that could be the text: ${namesOf(candidates)}`);
  // One row, as from a pipe, may well be a comment that is only a number.
  if (worded.length === 0 && sample.length > 1 && sample.flat().some((cell) => PROSE.test(cell)))
    refuse(`no words at the top of its column "${columns[chosen]}". ${all}`);
  return chosen;
}
