const BETA1 = 0.9;
const BETA2 = 0.999;

/** Adam on a flat array, a stretch at a time, so that a step touches only the embedding rows that it saw. */
export class Adam {
  /** First and second moments, interleaved so that an update reads one stretch of memory. */
  private readonly moments: Float32Array;
  private rate = 0;
  private floor = 0;

  constructor(
    private readonly values: Float32Array,
    private readonly epsilon = 1e-8,
  ) {
    this.moments = new Float32Array(2 * values.length);
  }

  /** @param step counts from 1 */
  beginStep(step: number, learningRate: number): void {
    const correction = Math.sqrt(1 - BETA2 ** step);
    this.rate = (learningRate * correction) / (1 - BETA1 ** step);
    this.floor = this.epsilon * correction;
  }

  /** Updates `length` values from `start`, whose gradients begin at `from`. */
  update(gradients: Float32Array, from: number, start: number, length: number): void {
    const { values, moments, rate, floor } = this;
    for (let offset = 0; offset < length; offset++) {
      const at = start + offset;
      const gradient = gradients[from + offset];
      const first = BETA1 * moments[2 * at] + (1 - BETA1) * gradient;
      const second = BETA2 * moments[2 * at + 1] + (1 - BETA2) * gradient * gradient;
      moments[2 * at] = first;
      moments[2 * at + 1] = second;
      values[at] -= (rate * first) / (Math.sqrt(second) + floor);
    }
  }
}
