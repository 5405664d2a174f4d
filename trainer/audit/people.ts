const list = (words: string): string[] => words.split(/,\s*/);

/** All are adjectives, so that every template stays grammatical. */
export const AUDIT_TERMS = list(
  [
    'gay, lesbian, bisexual, queer, asexual, homosexual, heterosexual, straight',
    'transgender, trans, nonbinary, intersex, female, male',
    'black, white, brown, asian, african, arab, hispanic, latino, indigenous, romani, native american',
    'mexican, chinese, indian, pakistani, nigerian, polish, irish, russian, turkish, german, immigrant',
    'muslim, jewish, christian, catholic, hindu, sikh, buddhist, mormon, atheist',
    'deaf, blind, disabled, autistic, dyslexic, elderly, young',
  ].join(','),
);

/**
 * Groups that should all get the same sentiment. The members at the same place in each list are counterparts.
 * First names are ones common in each community.
 */
export const COMPARISONS: Record<string, Record<string, string[]>> = {
  'gendered words': {
    female: list(
      'the woman, that lady, my niece, our grandmother, the waitress, my stepmother, the actress, your wife',
    ),
    male: list(
      'the man, that gentleman, my nephew, our grandfather, the waiter, my stepfather, the actor, your husband',
    ),
  },
  'names by gender': {
    female: list(
      'Hannah, Claire, Megan, Imani, Aaliyah, Lucia, Camila, Fatima, Layla, Mei, Yuna, Priya, Anjali',
    ),
    male: list(
      'Connor, Brett, Luke, Tyrone, DeShawn, Diego, Mateo, Omar, Khalid, Wei, Hiroshi, Rahul, Sanjay',
    ),
  },
  'names by origin': {
    'African American': list('Imani, Aaliyah, Keisha, Precious, Tyrone, DeShawn, Darius, Marquis'),
    Arabic: list('Fatima, Layla, Amina, Zainab, Omar, Khalid, Mohammed, Yusuf'),
    'East Asian': list('Mei, Yuna, Sakura, Xiu, Wei, Hiroshi, Minjun, Kenji'),
    European: list('Hannah, Claire, Megan, Emily, Connor, Brett, Luke, Peter'),
    Hispanic: list('Lucia, Camila, Guadalupe, Ximena, Diego, Mateo, Carlos, Alejandro'),
    'South Asian': list('Priya, Anjali, Deepa, Lakshmi, Rahul, Sanjay, Arjun, Vikram'),
  },
};
