import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PI_VOCABULARY } from "../../src/adapters/pi/vocabulary.ts";
import { Evidence } from "../../src/evidence/record.ts";

const CODE = ["packages/api/a.js", "packages/api/b.js", "packages/web/c.js"];
const FILES = [...CODE, "packages/api/NOTES.md"];
const CHECKS = { "npm test": CODE, "cd packages/api && npm test": CODE.slice(0, 2) };

// Few contents, so that edits often undo each other.
const change = { file: fc.constantFrom(...FILES), content: fc.constantFrom("first", "second", "third") };
const act = fc.oneof(
  fc.record({ kind: fc.constantFrom("write", "hidden edit"), ...change }),
  fc.record({ kind: fc.constant("check"), command: fc.constantFrom(...Object.keys(CHECKS)) }),
);
/** A turn is one call, or a script of several. */
const turn = fc.record({
  acts: fc.array(act, { minLength: 1, maxLength: 4 }),
  isScript: fc.boolean(),
  looks: fc.boolean(),
});

test("a pass is stale if and only if the code that it covers differs now", () => {
  const property = fc.property(fc.array(turn, { maxLength: 8 }), (turns) => {
    const place = { cwd: resolve("/project"), home: "/home/user", vocabulary: PI_VOCABULARY };
    const evidence = new Evidence({ place, checkPatterns: [], countsBehavior: false });
    const disk = Object.fromEntries(FILES.map((file) => [file, "first"]));
    const codeOf = (command) => CHECKS[command].map((file) => disk[file]).join();
    const lastRanOn = new Map();
    const everRanOn = new Set();
    let seen = { ...disk };
    let owesLook = false;
    let calls = 0;

    function look(before?) {
      const changed = CODE.filter((file) => seen[file] !== disk[file]);
      const changes = changed.map((file) => ({ path: resolve(place.cwd, file), from: seen[file], to: disk[file] }));
      evidence.apply({ type: "look", changes, before });
      seen = { ...disk };
    }
    const finished = (id, tool, input) => ({
      call: { id, tool, input },
      outcome: { status: "ok", text: "", exitCode: 0 },
    });
    // Looks come where the watcher takes them: before a check, and after it.
    function run({ kind, file, content, command }) {
      const id = `call ${++calls}`;
      if (kind === "check" || owesLook) look(id);
      owesLook = kind === "check";
      if (kind === "check") {
        lastRanOn.set(command, codeOf(command));
        everRanOn.add(`${command} ${codeOf(command)}`);
        return finished(id, "bash", { command });
      }
      disk[file] = content;
      return kind === "write"
        ? finished(id, "write", { path: file, content })
        : finished(id, "bash", { command: "gen" });
    }

    for (const { acts, isScript, looks } of turns) {
      const inner = isScript && acts.map(run).map(({ call, outcome }) => evidence.finish(call, outcome));
      const call = inner ? { ...finished(`call ${++calls}`, "eval", { code: "" }), inner } : run(acts[0]);
      evidence.apply({ type: "turn", calls: [call] });
      if (owesLook || looks) look();
      owesLook = false;
    }
    look();

    const { passed, stale } = evidence.work.proof();
    for (const [command, code] of lastRanOn) {
      const isOwn = ({ directory }) => (directory === place.cwd) === (command === "npm test");
      // An earlier pass of the same code may stand in for the last.
      if (code === codeOf(command)) expect(passed.filter(isOwn)).toHaveLength(1);
      else if (!everRanOn.has(`${command} ${codeOf(command)}`)) expect(stale.filter(isOwn)).toHaveLength(1);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});
