import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../../../support/real-host.ts";
import { configFor, judgeServer, KEY, SKILLS } from "../../../support/scenario.ts";
import { bash } from "../../../support/scripted-model.ts";

/** Plants a bug in the list of guards, and one in the text that goes to the judge. */
const BUGS = `export default () => {
  const { toSorted } = Array.prototype;
  const broken = { name: "ban list", onError: "block", objection() { throw new TypeError("guard bug ${KEY}"); } };
  Array.prototype.toSorted = function (order) {
    return /indexOf\\(\\S+\\.name\\)/.test(order) ? [broken] : toSorted.call(this, order);
  };
  const { toWellFormed } = String.prototype;
  String.prototype.toWellFormed = function () {
    if (this.startsWith("Fill in and flatten")) throw new TypeError("judge bug ${KEY}");
    return toWellFormed.call(this);
  };
};`;

test("a guard's and a judge call's errors are told by their cause, and logged with the source's lines", async () => {
  const box = await sandbox({
    env: { JEV_DEBUG: "1" },
    skills: SKILLS,
    config: configFor(await judgeServer()),
    extensions: [BUGS],
    replies: [bash("touch one"), bash("touch two"), "Done."],
  });
  const { answer, stderr } = await box.run("Fill in the PDF form");

  expect(answer, stderr).toBe("Done.");
  expect(existsSync(join(box.project, "one"))).toBe(false);
  expect(stderr.match(/^Jev.*internal error.*/gm)).toEqual([
    expect.stringContaining("internal error (judge bug __JEV_REDACTED_SECRET__)"),
    "Jev's ban list could not check a call after an internal error: guard bug __JEV_REDACTED_SECRET__",
  ]);
  expect(stderr).not.toContain("redactPatterns");

  const file = join(box.home, ".cache/omo-jev-plugin/debug/debug.log");
  const log = readFileSync(file, "utf8");
  expect(log).toContain("Started the extension");
  expect(log.match(/Error in ban list: TypeError: guard bug/g)).toHaveLength(2);
  const [, line] = /at src\/runtime\/call-gate\.ts:(\d+)$/m.exec(log) ?? [log];
  expect(readFileSync("src/runtime/call-gate.ts", "utf8").split("\n")[line - 1]).toContain("guard.objection(");
  expect(log).toMatch(/at src\/judge\/gate\.ts:\d+$/m);
  expect(log).not.toContain(KEY);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});
