import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readRows } from "../../../src/lib/sqlite/rows.ts";
import { put, scratch } from "../../config/scratch.ts";

// SQLite wrote these, with pages of 512 bytes and an index on (owner, body). The file holds the 300 rows below.
// Its log deletes row 7, adds a column and a row, and ends in an update that was never committed.
const [FILE, LOG] = ["db", "db-wal"].map((end) =>
  gunzipSync(readFileSync(new URL(`notes.${end}.gz`, import.meta.url))),
);
const ROWS = Array.from({ length: 300 }, (_, index) => index + 1).map((i) => ({
  rowid: i,
  owner: `o${i % 7}`,
  amount: ((i - 150) ** 3 * i ** 3) / 4,
  body: "é".repeat(i * 2),
}));
const LOGGED = [...ROWS.toSpliced(6, 1), { rowid: 301, owner: "o0", amount: 1, body: null, added: 0 }];

function database(file, log?) {
  const path = join(scratch().root, "notes.db");
  put(path, file);
  if (log) put(`${path}-wal`, log);
  return path;
}

test.each([
  ["with no log", undefined, ROWS],
  ["with an empty log", Buffer.alloc(0), ROWS],
  ["with what its log has committed", LOG, LOGGED],
])("a table is read %s, whole or by a column", (_, log, rows) => {
  const path = database(FILE, log);
  expect([...readRows(path, "notes")]).toEqual(rows);
  for (const owner of ["a", "o0", "o3", "o33", "o6", "z"]) {
    expect([...readRows(path, "notes", ["owner", owner])]).toEqual(rows.filter((row) => row.owner === owner));
  }
  expect([...readRows(path, "notes", ["body", "éé"])]).toEqual([rows[0]]);
  expect([...readRows(path, "absent")]).toEqual([]);
});

test("a file that is cut short is named as damaged", () => {
  for (const length of [16, 100, 5000]) {
    expect(() => [...readRows(database(FILE.subarray(0, length)), "notes")]).toThrow(/notes\.db is damaged/);
  }
});

test("a changed byte in a page's header gives rows or that message, and never a hang", () => {
  const path = database(FILE);
  const property = fc.property(fc.nat(20), fc.nat(24), fc.nat(255), (page, offset, byte) => {
    put(path, Buffer.from(FILE).fill(byte, page * 512 + offset, page * 512 + offset + 1));
    try {
      Array.from(readRows(path, "notes", ["owner", "o1"]));
    } catch (error) {
      expect(error.message).toContain("is damaged");
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
