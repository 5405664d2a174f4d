import { setFlagsFromString } from 'node:v8';

/** Suits V8's collector to scoring. It changes the whole process, so the library leaves it to the command. */
export function tuneHeap(): void {
  // After one large batch V8 would take all later tokens for long-lived, and put them where collecting is dear.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Helper threads spend more time waiting for each other than collecting, on cores that the workers need.
  setFlagsFromString('--no-parallel-scavenge');
  // By default a heap may grow fourfold between collections, which under load is 200 MB of garbage in all.
  setFlagsFromString('--heap-growing-percent=50');
  // A collection that finds no object of some shape would drop the code compiled for it, as a model swap's do.
  setFlagsFromString('--retain-maps-for-n-gc=1000');
}
