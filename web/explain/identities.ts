const listOf = (words: string): string[] => words.split(/\s+/);

/** Words swap only with those of the same form, so that the sentence stays a sentence. */
const FORMS = [
  listOf(`gay lesbian bisexual straight trans nonbinary muslim christian jewish hindu buddhist atheist
    black white asian latino arab mexican american chinese deaf blind disabled elderly`),
  listOf(`women men gays lesbians muslims christians jews hindus buddhists atheists asians latinos arabs
    mexicans americans immigrants refugees pensioners`),
  listOf('woman man girl boy immigrant refugee foreigner pensioner teenager'),
];

export interface Swap {
  term: string;
  text: string;
}

/** The text with each term in the place of the identity term that it holds, or `undefined` if it holds none. */
export function swapsOf(text: string, ownTerms: string[]): { found: string; swaps: Swap[] } | undefined {
  const own = ownTerms.map((term) => term.trim().toLowerCase()).filter(Boolean);
  for (const form of [own, ...FORMS]) {
    for (const found of form) {
      const escaped = found.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, 'giu');
      if (text.search(pattern) < 0) continue;
      const terms = new Set([...own, ...(FORMS.find((each) => each.includes(found)) ?? FORMS[0])]);
      return {
        found,
        swaps: [...terms].map((term) => ({ term, text: text.replaceAll(pattern, () => term) })),
      };
    }
  }
  return undefined;
}
