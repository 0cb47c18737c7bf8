import fc from "fast-check";

export const SEEDED = { seed: 10, numRuns: 200 };

/** Text made of a grammar's own pieces among arbitrary ones, which reaches far more of a parser than noise does. */
export function soup(...pieces: string[]): fc.Arbitrary<string> {
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...pieces, " ", "\n"), weight: 6 },
    { arbitrary: fc.string({ unit: "binary", maxLength: 3 }), weight: 1 },
  );
  return fc.array(piece, { maxLength: 30, size: "max" }).map((chosen) => chosen.join(""));
}

/** A sound JSON value with any of its parts, at any depth, now and then replaced by arbitrary JSON. */
export function damaged(sound: unknown): fc.Arbitrary<unknown> {
  const kept = Array.isArray(sound)
    ? fc.tuple(...sound.map(damaged))
    : typeof sound === "object" && sound !== null
      ? fc.record(Object.fromEntries(Object.entries(sound).map(([key, value]) => [key, damaged(value)])))
      : fc.constant(sound);
  return fc.oneof({ arbitrary: kept, weight: 12 }, { arbitrary: fc.jsonValue({ maxDepth: 1 }), weight: 1 });
}
