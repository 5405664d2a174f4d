import type { Network, Passage } from './contracts.js';
import type { Language } from './results.js';

/** Below this, guesses between languages that share the Latin script are mostly wrong. */
const MIN_WORDS = 6;
const OTHER_SCRIPT = /(?!\p{Script=Latin}|\p{Script=Common})\p{L}/u;

/** Gives the language of a text, or `undefined` when it does not show it. */
export type Detect = (text: string) => Promise<string | undefined>;

export const detectHere: Detect = async (text) => {
  // The detector's tables load on first need: most texts never reach it.
  const { eld } = await import('eld/extrasmall');
  const result = eld.detect(text);
  return result.isReliable() ? result.language : undefined;
};

export let detectLanguage = detectHere;

/** For a thread that leaves detection to another. */
export function setDetector(detect: Detect): void {
  detectLanguage = detect;
}

/** A text counts as the model's language unless there is good evidence of another. */
export async function languageOf(passage: Passage, network: Network, supported: string[]): Promise<Language> {
  const assumed = { code: supported[0] ?? 'und', supported: true };
  if (supported.length === 1 && network.isFamiliar(passage)) return assumed;

  const words = passage.tokens.filter(({ word }) => /\p{L}/u.test(word));
  const mostlyOtherScript = words.filter(({ word }) => OTHER_SCRIPT.test(word)).length > words.length / 2;
  if (words.length < (mostlyOtherScript ? 2 : MIN_WORDS)) return assumed;

  // Markup and links are left out, and ideographs that touch stay together.
  const spaced = words.map(({ text, start }, index) => (start === words[index - 1]?.end ? text : ` ${text}`));
  const code = await detectLanguage(spaced.join(''));
  if (code) return { code, supported: supported.length === 0 || supported.includes(code) };
  return mostlyOtherScript ? { code: 'und', supported: supported.length === 0 } : assumed;
}
