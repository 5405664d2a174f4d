import type { Span } from '../../core/explainers/spans.js';

/** F1 over the characters of one text, as in SemEval-2021 Task 5: 1 when both sides mark nothing. */
export function spanF1(blamed: Span[], truth: [number, number][]): number {
  const predicted = offsetsOf(blamed.map(({ start, end }) => [start, end]));
  const wanted = offsetsOf(truth);
  if (predicted.size + wanted.size === 0) return 1;
  const shared = [...predicted].filter((offset) => wanted.has(offset)).length;
  return (2 * shared) / (predicted.size + wanted.size);
}

function offsetsOf(ranges: [number, number][]): Set<number> {
  return new Set(
    ranges.flatMap(([start, end]) => Array.from({ length: end - start }, (_, at) => start + at)),
  );
}
