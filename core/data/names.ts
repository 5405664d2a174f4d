/** A column or class name without its letter case and punctuation: "Comment Text" is `comment_text`. */
export function keyOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '');
}

/** Also true for "commentText" and `comment_text`. Names of symbols alone must match as they are. */
export function sameName(a: string, b: string): boolean {
  const bare = (name: string): string => keyOf(name).replaceAll('_', '') || name.trim();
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

/** Names of a text column, the likeliest first. */
const TEXT_NAMES = [
  ...['text', 'comment_text', 'comment', 'comment_body', 'comment_content', 'body', 'message', 'content'],
  ...['message_text', 'review_text', 'review', 'sentence', 'tweet_text', 'full_text', 'tweet', 'post'],
  ...['texts', 'comments', 'messages', 'reviews', 'template'],
];

/** The index of the text column, or -1. */
export function findTextColumn(columns: string[], asked?: string): number {
  for (const name of asked === undefined ? TEXT_NAMES : [asked]) {
    const index = columns.findIndex((column) => column.length <= 200 && sameName(column, name));
    if (index >= 0) return index;
  }
  return -1;
}

export function listed(names: string[]): string {
  const shown = names.filter(Boolean).map((name) => (name.length > 40 ? `${name.slice(0, 40)}…` : name));
  return shown.slice(0, 30).join(', ') + (shown.length > 30 ? ', …' : '');
}
