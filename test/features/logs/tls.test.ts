import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fake, shell } from "../../support/fake-harness.ts";
import { assertEachExtendsTheLast, transcript } from "../../support/requests.ts";
import { call } from "../../support/scripted-model.ts";

test("/jev log reports, asks the model with redacted lines, and can be cancelled, with judging off", async () => {
  const box = fake({ config: { mode: "off", redactValues: ["hunter22"], tls: { model: "scripted" } } });
  const session = await box.open();
  const { shown } = session;
  const until = (pattern) => expect.poll(shown, { timeout: 10_000 }).toMatch(pattern);

  await session.command("/jev log echo fine");
  await until(/Success \(exit code 0\).*1\| fine/s);
  expect(box.model.sideRequests).toEqual([]);

  await session.command("/jev log echo 'error: hunter22 refused' >&2; exit 4");
  await until(/Error \(exit code 4\).*error: __JEV_REDACTED_0__ refused/s);
  expect(readFileSync([...shown().matchAll(/Full log: (.*)/g)][1][1], "utf8")).toBe("error: hunter22 refused\n");
  await until(/Explained by mock\/scripted\nA scripted summary/);
  expect(JSON.stringify(box.model.sideRequests)).toContain("__JEV_REDACTED_0__ refused");
  expect(JSON.stringify([box.model.sideRequests, shown()])).not.toContain("hunter22");

  const body = ["MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQCmadeUpMadeUpQ", "Zq7madeUpQ=="];
  const key = ["-----BEGIN EC KEY-----", ...body].map((line) => `web-1  | ${line}\n`).join("");
  writeFileSync(join(box.project, "compose.log"), key);
  await session.command("/jev log cat compose.log; exit 5");
  await expect.poll(() => JSON.stringify(box.model.sideRequests), { timeout: 10_000 }).toContain("3| web-1");
  expect(JSON.stringify([box.model.sideRequests, box.rows(), shown(), session.progress])).not.toContain("madeUp");

  const running = session.command("/jev log echo step $((6 * 7)); touch begun; sleep 60");
  await expect.poll(() => session.progress.join(), { timeout: 10_000 }).toContain("1 line: step 42");
  expect(existsSync(join(box.project, "begun"))).toBe(true);
  await session.command("/jev log cancel");
  await running;
  await until(/Error \(cancelled\)/);
  expect(box.model.requests).toEqual([]);
});

test("a long result arrives as its key lines, can be recalled, and stays whole as evidence", async () => {
  const steps = Array.from({ length: 600 }, (_, n) => `step ${n} of the long build`);
  const log = [...steps.slice(0, 300), "TypeError: total is null", ...steps.slice(300), "Tests: 2 failed"].join("\n");
  const box = fake({
    config: { mode: "off", tls: { shortenResults: true } },
    files: { "build.log": log, "check.sh": "cat build.log; exit 1" },
    replies: [shell("sh check.sh"), shell("cat build.log"), "Seen."],
  });
  const session = await box.open();
  await session.prompt("Build it");
  const resultIn = (request) => transcript(box.model.requests[request]).at(-1);
  expect(resultIn(1)).toMatch(/Error \(exit code 1\).*301\| TypeError: total is null/s);
  expect(resultIn(1)).not.toContain("step 100 ");
  expect(resultIn(2)).toContain("step 100 ");

  box.model.script(call("jev_recall", { id: /with id ([\w-]+)/.exec(resultIn(1))[1] }), "Done.");
  await session.prompt("Look again");
  expect(box.model.requests[4].messages.at(-1).content).toContain(log);
  assertEachExtendsTheLast(box.model.requests);
  expect(box.rows().find(({ from }) => from === "tool").text).toContain(log);
});
