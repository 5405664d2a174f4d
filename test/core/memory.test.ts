import { free } from '../../core/memory.js';

test('freed arrays give their memory back at once, with no collection', () => {
  const arrays = [new Float32Array(2 ** 22), new Int32Array(0), new Uint8Array(8)];
  const before = process.memoryUsage().arrayBuffers;
  free(...arrays);
  expect(arrays.map(({ length }) => length)).toEqual([0, 0, 0]);
  expect(before - process.memoryUsage().arrayBuffers).toBeGreaterThan(2 ** 23);
});
