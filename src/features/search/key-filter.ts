import { eachHeldKey, type Postings } from "./postings.ts";

/** Two megabytes. With the million or so keys of 50,000 files, 1 absent key in 17 passes. */
const BITS = 2 ** 24;

/** Rules out keys that no file holds. Most of a query's spellings are such, and each would cost a look at every file. */
export class KeyFilter {
  readonly #bits = new Uint8Array(BITS / 8);

  add(postings: Postings): void {
    const bits = this.#bits;
    eachHeldKey(postings, (key) => {
      const byte = (key % BITS) >> 3;
      bits[byte] = (bits[byte] ?? 0) | (1 << (key & 7));
    });
  }

  mayHold(key: number): boolean {
    return ((this.#bits[(key % BITS) >> 3] ?? 0) & (1 << (key & 7))) !== 0;
  }
}
