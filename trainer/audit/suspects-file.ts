import type { Suspects } from './suspect.js';

const HEADING = `# Suspect words, the most suspect first, for: priorlens train --neutral THIS_FILE
# Read them first. Delete a word that should count, and remove the "#" before one that should not.
`;

/** A term list with each word's evidence beside it. Words with too little are commented out. */
export function suspectsFile({ words }: Suspects): string {
  const lines = words.map(
    ({ word, recommended, falsePositives, cleared, lost, lostTemplates, harmlessRows, harmfulRows }) => {
      const evidence = [
        `blamed in ${falsePositives} false positives`,
        `deleting it clears ${cleared} and misses ${lost} harmful rows and ${lostTemplates} templates`,
        `in ${harmlessRows} harmless and ${harmfulRows} harmful rows`,
      ];
      return `${(recommended ? word : `# ${word}`).padEnd(16)} # ${evidence.join('; ')}\n`;
    },
  );
  return HEADING + lines.join('');
}
