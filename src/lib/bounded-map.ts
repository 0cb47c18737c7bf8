/** A map with a limit on the total weight of its values. Those that were set longest ago are dropped. */
export class BoundedMap<Value> {
  readonly #entries = new Map<string, Value>();
  readonly #weigh: (value: Value) => number;
  #room: number;

  constructor(limit: number, weigh: (value: Value) => number = () => 1) {
    this.#room = limit;
    this.#weigh = weigh;
  }

  get(key: string): Value | undefined {
    return this.#entries.get(key);
  }

  set(key: string, value: Value): void {
    this.#delete(key);
    this.#entries.set(key, value);
    this.#room -= this.#weigh(value);
    while (this.#room < 0) this.#delete(this.#entries.keys().next().value ?? key);
  }

  clear(): void {
    for (const key of this.#entries.keys()) this.#delete(key);
  }

  #delete(key: string): void {
    const value = this.#entries.get(key);
    if (value !== undefined) this.#room += this.#weigh(value);
    this.#entries.delete(key);
  }
}
