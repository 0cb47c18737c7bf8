import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fake, shell } from "../../support/fake-harness.ts";
import { commitAll } from "../../support/git-project.ts";
import { transcript } from "../../support/requests.ts";

const TEST = `require("node:test").test("rounds half up", async () => {
  if (require("fs").existsSync("slow.log")) await new Promise((done) => setTimeout(done, 60000));
  require("node:assert").equal(require("./total.js"), Number(process.env.CENTS), "wrong for " + process.env.WHO);
});`;

test("/jev verify reruns a hidden check after a resume, records it, and hands a failure to the agent", async () => {
  const box = fake({
    config: { mode: "advise", provider: { selected: "local" }, redactValues: ["hunter22"] },
    files: { "cart/total.js": "module.exports = 1;\n", "cart/total.test.js": TEST },
    replies: [
      shell(
        "cd cart && echo 'module.exports = 2;' > total.js && echo once >> edits.log && export CENTS=3 && " +
          "WHO=hunter22 node --test > /dev/null 2>&1 || true",
      ),
      "Changed.",
    ],
  });
  const file = (name) => join(box.project, "cart", name);
  commitAll(box.project);
  const first = await box.open();
  expect(await first.command("/jev verify")).toEqual(["Jev: there is no check to rerun."]);
  await first.prompt("Fix the total");
  await first.quit();

  const session = await box.open({ resume: true });
  expect(session.footer).toBe("Jev: status hidden");
  const requests = box.model.requests.length;
  const shown = (await session.command("/jev verify")).join("\n");
  expect(shown).toContain("$ cd cart && export CENTS=3 && WHO=__JEV_REDACTED_0__ node --test\n");
  expect(shown).toMatch(/Error \(exit code 1\).*0 passed, 1 failed/s);
  expect([session.footer, session.dialogs.length, box.model.requests.length]).toEqual(["Jev: failed", 1, requests]);

  session.confirms = true;
  box.model.script("All tests pass.");
  await session.prompt("/jev verify");
  const handed = transcript(box.model.requests[requests]).join("\n").split("/jev verify")[1];
  expect(handed).toMatch(/node --test.*wrong for __JEV_REDACTED_0__/s);
  // The same request goes on, so its edit is still listed.
  expect((await session.command("/jev proof"))[0]).toMatch(/cart\/total\.js\n {2}Failed: `node --test`/);
  expect((await box.audit()).cards.at(-1).title).toMatch(/says that tests pass.*failed/);

  writeFileSync(file("total.js"), "module.exports = 3;\n");
  expect((await session.command("/jev verify")).at(-1)).toBe("Jev: 1 passed, 0 failed.");
  expect(session.footer).toBe("Jev: passed");

  writeFileSync(file("slow.log"), "");
  const from = session.progress.length;
  const slow = session.command("/jev verify");
  await expect.poll(() => session.progress.slice(from).join(), { timeout: 10_000 }).toContain("stops it");
  await session.command("/jev verify cancel");
  await slow;
  await expect.poll(() => session.notifications.at(-1).message).toContain("1 without a result");

  box.model.script(shell("touch busy.log; sleep 60"));
  const busy = session.prompt("Wait");
  await expect.poll(() => existsSync(join(box.project, "busy.log")), { timeout: 10_000 }).toBe(true);
  expect(await session.command("/jev verify")).toEqual([expect.stringContaining("still running")]);
  await session.abort();
  await busy;

  expect(readFileSync(file("edits.log"), "utf8")).toBe("once\n");
  expect(JSON.stringify([box.saved(), session.notifications])).not.toContain("hunter22");
});
