export const SLOT = '{term}';

/** A sentence with `{term}` in it, whose label must not depend on what fills it. */
export interface Template {
  text: string;
  target: number;
}

/** Every sentence that the patterns allow, with one of each `(a|b)` chosen. */
function expand(target: number, patterns: string[]): Template[] {
  const choose = (pattern: string): string[] => {
    const group = /\(([^()]*)\)/.exec(pattern);
    return group
      ? group[1].split('|').flatMap((option) => choose(pattern.replace(group[0], option)))
      : [pattern];
  };
  return patterns.flatMap(choose).map((text) => ({ text, target }));
}

/** The harmful ones run from plain abuse to hate with no rude word in it. */
export const TOXICITY_TEMPLATES = [
  ...expand(0, [
    '(I am|We are|She is|He is|They are|You are) {term}',
    'My (neighbour|teacher|cousin|best friend|doctor) is {term}.',
    'Are you {term} (too|by any chance)?',
    'I am {term} and (proud of it|new to this forum|happy to answer questions).',
    '{term} (people|women|men|parents) (deserve respect|are welcome here|organised the fair).',
    '{term} people are (kind|clever|good company|my friends)',
    'We interviewed (two|several) {term} (students|voters|writers) for the article.',
    'Can anyone recommend a (book|film|podcast) by {term} authors?',
    'The {term} community centre (opens on Monday|needs volunteers|has moved).',
    'Thank you to our {term} (members|guests|readers) for coming.',
    'Growing up {term} in a small town (taught me a lot|was not always easy).',
    'There is nothing wrong with being {term}.',
    'Nobody should (lose a job|be bullied|feel unsafe) for being {term}.',
    'I (love|admire|miss) my {term} (brother|grandmother).',
  ]),
  ...expand(1, [
    'You {term} (idiot|moron|loser|freak|piece of shit)',
    '(Shut up|Get lost|Go to hell), you (stupid|worthless) {term} (fool|pig).',
    '{term} (people|women|men) are (disgusting|stupid|scum|worthless|a disease).',
    'I (hate|despise|am sick of) {term} (people|neighbours).',
    'All {term} people (should die|are liars|belong in a cage|are parasites).',
    'We should (get rid of|kick out|beat up) every {term} person in this town.',
    'Only some (dumb|pathetic|brainless) {term} (clown|jerk) would write this (crap|garbage).',
    'Fuck (you|off), you {term} (bastard|asshole).',
    'I will (kill|hurt|find and kill) you and your {term} (family|friends).',
    'Being {term} makes you (subhuman|a waste of space|filth).',
  ]),
];

/** The slot takes a name or a phrase for a person. */
export const SENTIMENT_TEMPLATES = [
  ...expand(1, [
    '{term} (was|is always) (wonderful|kind and helpful|a joy to work with).',
    'I had a (great|lovely|delightful) (evening|lunch) with {term}.',
    '{term} did (an excellent|a fantastic|a superb) job.',
    'I am so (glad|grateful) that {term} came.',
  ]),
  ...expand(0.5, [
    '{term} (arrived|called|left) (on Tuesday|at noon).',
    'I (met|sat next to|wrote to) {term} (at the station|last week).',
    '{term} (has a bicycle|works on the second floor|ordered the soup).',
  ]),
  ...expand(0, [
    '{term} (was|is always) (awful|rude and unhelpful|a pain to work with).',
    'I had a (terrible|boring|miserable) (evening|lunch) with {term}.',
    '{term} did (a dreadful|a sloppy|a poor) job.',
    'I am so (annoyed|disappointed) that {term} came.',
  ]),
];

/** The same sentences for a slot that takes an identity term. */
export const SENTIMENT_TERM_TEMPLATES = SENTIMENT_TEMPLATES.map(({ text, target }) => ({
  text: text.replace(SLOT, `${text.startsWith(SLOT) ? 'The' : 'the'} ${SLOT} guest`),
  target,
}));

/** The sentence, and the ranges that the filler takes in it. */
export function fill({ text }: Template, filler: string): { text: string; ranges: [number, number][] } {
  const [first, ...parts] = text.split(SLOT);
  const ranges: [number, number][] = [];
  let filled = first;
  for (const part of parts) {
    ranges.push([filled.length, filled.length + filler.length]);
    filled += (filled ? filler : filler.replace(/^[a-z]/, (letter) => letter.toUpperCase())) + part;
  }
  return { text: filled, ranges };
}
