import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parsePlace, parseTargets } from "../../../src/features/pins/commands/targets.ts";
import { SEEDED } from "../../faults/arbitraries.ts";

const place = { cwd: "/absent/project", home: "/absent/home" };
const name = fc.stringMatching(/^[a-z한][a-z한 '.-]{0,10}[a-z]$/u);
const spellings = [(text) => `@"${text}"`, (text) => `"${text}"`, (text) => text.replaceAll(" ", "\\ ")];

test("names and ranges read back however they are quoted and spelled", () => {
  const target = fc.tuple(name, fc.constantFrom(...spellings), fc.integer({ min: 1, max: 999 }), fc.nat(99));
  const dialect = fc.constantFrom([":", "-"], ["#L", "-L"], [":", "–"]);
  const property = fc.property(fc.array(target), dialect, fc.boolean(), (given, [mark, dash], project) => {
    const words = given.map(([text, spell, from, more]) => `${spell(text)}${mark}${from}${dash}${from + more}`);
    const read = parseTargets(`${words.join("  ")}${project ? " --project" : ""}`, place);
    expect(read.project).toBe(project);
    expect(read.targets.map((one) => parsePlace(one, place))).toEqual(
      given.map(([text, , from, more]) => ({ path: resolve(place.cwd, text), lines: { from, to: from + more } })),
    );
  });
  fc.assert(property, SEEDED);
});
