import { readdirSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { expectOldOrNew, writeTrials } from "../write-trial.ts";
import { WRITES } from "../writes.ts";

const trial = writeTrials();
const WHOLE = { exitCode: 0, killed: false, stderr: "" };

/** Spares each retry the five seconds in which a dead writer's lock goes stale. */
function ageLocks(root: string): void {
  for (const name of readdirSync(root, { recursive: true }))
    if (name.endsWith(".lock")) utimesSync(join(root, name), 0, 0);
}

test.each(Object.keys(WRITES))("%s survives a full disk, and a kill at each step", async (kind) => {
  const clean = trial(kind);
  const before = await clean.state();
  expect(await clean.write()).toEqual(WHOLE);
  const after = await clean.state();

  async function withFault(fault) {
    const { home, write, state } = trial(kind);
    const result = await write(fault);
    const found = await state();
    expectOldOrNew(found, before, after, JSON.stringify(fault));
    if (fault.blocks === 0) expect(found).toEqual(before);
    ageLocks(dirname(home));
    expect(await write()).toEqual(WHOLE);
    expect(await state(), `the write after ${JSON.stringify(fault)}`).toEqual(after);
    return result;
  }
  for (const blocks of [0, 1]) expect((await withFault({ blocks })).stderr).not.toMatch(/^\s+at /m);
  let killAt = 0;
  while ((await withFault({ killAt })).killed) killAt++;
  expect(killAt).toBeGreaterThan(1);
});
