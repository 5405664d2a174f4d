/** A column or class name without its letter case and punctuation: "Comment Text" is `comment_text`. */
export function keyOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '');
}

function bare(name: string): string {
  return keyOf(name).replaceAll('_', '') || name.trim();
}

/** Also true for "commentText" and `comment_text`. Names of symbols alone must match as they are. */
export function sameName(a: string, b: string): boolean {
  return bare(a) === bare(b);
}

/** As `keyOf`, and "userId" is `user_id`. */
export function wordsOf(name: string): string {
  return keyOf(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1_$2'));
}

/** The model's score that a name means: "Is Toxic" and "TOXICITY" are both `toxic`. */
export function knownName(name: string, known: string[]): string | undefined {
  const stem = wordsOf(name).replace(/^is_|_label$|ity$/g, '');
  return known.find((score) => sameName(score, name)) ?? known.find((score) => sameName(score, stem));
}

const WRITING = 'comment|post|message|msg|review|tweet|sentence|template|raw';
const TEXT_NAME = new RegExp(
  `^(${WRITING}|(${WRITING}|reply|chat|full|self)?(text|body|content|message|raw))s?$`,
);

/** The indexes of the columns that have the name asked for, or else a name that texts go by. */
export function textColumns(columns: string[], asked?: string): number[] {
  const isText = (name: string): boolean =>
    asked === undefined ? TEXT_NAME.test(bare(name)) : sameName(name, asked);
  return [...columns.keys()].filter((index) => columns[index].length <= 200 && isText(columns[index]));
}

export function listed(names: string[]): string {
  const shown = names.filter(Boolean).map((name) => (name.length > 40 ? `${name.slice(0, 40)}…` : name));
  return shown.slice(0, 30).join(', ') + (shown.length > 30 ? ', …' : '');
}
