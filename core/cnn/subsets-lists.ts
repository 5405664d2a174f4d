/** Lists of rows of another table. Row 0 of each table is zero, and fills a list up to `stride`. */
export class Lists {
  count = 0;
  stride = 0;
  readonly rows: Int32Array;
  readonly lengths: Int32Array;

  /** The room is doubled, so that the last step of a scan can be filled up in place. */
  constructor(lists: number, rows: number) {
    this.rows = new Int32Array(2 * rows);
    this.lengths = new Int32Array(2 * lists);
  }

  /** Starts with `count` empty lists. */
  reset(count: number, stride: number): void {
    [this.count, this.stride] = [count, stride];
    this.rows.fill(0, 0, count * stride);
    this.lengths.fill(0, 0, count);
  }
}

const HASH_MULTIPLIER = 0x9e3779b1;

/** Numbers the distinct tuples of one length. A `Map` would need a string for each, at many times the cost. */
export class TupleSet {
  size = 0;
  /** [size, length], then spare room. */
  readonly tuples: Int32Array;
  /** Open addressing: a tuple's number plus 1, or 0 where a slot is free. */
  private readonly slots: Int32Array;
  private readonly slotOf: Int32Array;
  private bits = 0;
  private length = 0;

  constructor(capacity: number, maxLength: number) {
    this.tuples = new Int32Array(capacity * maxLength);
    this.slots = new Int32Array(2 * capacity);
    this.slotOf = new Int32Array(capacity);
  }

  /** Empties the set, for up to `most` tuples of this length. A small table stays in the cache. */
  reset(length: number, most: number): void {
    while (this.size > 0) this.slots[this.slotOf[--this.size]] = 0;
    this.length = length;
    this.bits = 32 - Math.clz32(most);
  }

  /** The number of the tuple that starts at `from`. */
  add(values: Int32Array, from: number): number {
    const { length, tuples, slots } = this;
    let hash = 0;
    for (let at = 0; at < length; at++) hash = Math.imul(hash ^ values[from + at], HASH_MULTIPLIER);
    let slot = hash >>> (32 - this.bits);
    for (; slots[slot] !== 0; slot = (slot + 1) & ((1 << this.bits) - 1)) {
      const start = (slots[slot] - 1) * length;
      let at = 0;
      while (at < length && tuples[start + at] === values[from + at]) at++;
      if (at === length) return slots[slot] - 1;
    }
    for (let at = 0; at < length; at++) tuples[this.size * length + at] = values[from + at];
    this.slotOf[this.size] = slot;
    slots[slot] = ++this.size;
    return this.size - 1;
  }
}
