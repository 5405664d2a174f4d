import type { Reader } from '../core/cnn/reader.js';
import type { VocabularyToken } from '../core/text/tokenizer.js';

/** A word's vector is its own row of the table, if it has one, plus the mean of its n-grams' rows. */
export interface Word {
  word: string;
  id: number;
  /** The spelling whose n-grams the vector takes in. A misspelt copy keeps `word`, which priors match. */
  spelling?: string;
}

/** Keeps one `Word` for each known word, so that a batch finds its repeats by identity. */
export class Words {
  private readonly byId: Word[];

  /** @param firstComposed known words from this id on are too rare to learn alone, and share n-grams */
  constructor(
    readonly reader: Reader,
    readonly firstComposed: number,
  ) {
    this.byId = reader.settings.vocabulary.map((word, id) => ({
      word,
      id,
      spelling: id < firstComposed ? undefined : word,
    }));
  }

  known(id: number): Word {
    return this.byId[id];
  }

  unknown(word: string, spelling = word): Word {
    return { word, id: 0, spelling };
  }

  of({ word, id }: VocabularyToken): Word {
    return id > 0 ? this.known(id) : this.unknown(word);
  }

  read(text: string): Word[] {
    return this.reader.read(text).tokens.map((token) => this.of(token));
  }
}
