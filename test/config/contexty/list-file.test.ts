import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ListFile } from "../../../src/config/contexty/list-file.ts";
import { BLACKLIST } from "../../../src/features/pins/files/formats.ts";
import { SEEDED } from "../../faults/arbitraries.ts";
import { place } from "../../router/place.ts";

test("any edit of a list, however it is laid out, leaves just the items asked for", async () => {
  const path = join(place().cwd, "list.json");
  const ids = fc.uniqueArray(fc.string({ maxLength: 4 }), { maxLength: 4 });
  const gap = fc.constantFrom("", " ", "\r\n", " // a note, [with] marks\n", "/* , */");
  const property = fc.asyncProperty(ids, ids, gap, fc.boolean(), fc.nat(15), async (old, add, space, comma, mask) => {
    const items = old.map((id) => space + JSON.stringify(id)).join(",") + (comma && old.length > 0 ? "," : "");
    writeFileSync(path, `{${space}"ids":[${items}${space}]}`);
    const drop = (id) => Boolean(mask & (1 << old.indexOf(id)));
    const list = new ListFile(path, BLACKLIST);
    await list.edit({ add, drop });
    expect([list.problem, list.items]).toEqual([undefined, [...new Set([...old.filter((id) => !drop(id)), ...add])]]);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 30 });
});
