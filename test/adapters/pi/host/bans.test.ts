import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { host, isOmp } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { assertEachExtendsTheLast, transcript } from "../../../support/requests.ts";
import { bash, call } from "../../../support/scripted-model.ts";

const read = (path) => call("read", { path });
const lastRequest = (box) => transcript(box.model.requests.at(-1)).join("\n");
const script = (command) =>
  host.name === "pi"
    ? call("codemode", { code: `return await tools.bash(${JSON.stringify({ command })});` })
    : call("eval", { language: "js", summary: "Run", code: `print(await tool.bash(${JSON.stringify({ command })}))` });

const BACK = `export default (pi) => pi.registerCommand("back", { handler: (_, ctx) =>
    ctx.navigateTree(ctx.sessionManager.getBranch().find((e) => e.message?.role === "user").id, { summarize: true }) });`;

test("a ban keeps text out of scripts, the host's summaries and an abandoned branch's", async () => {
  const box = await sandbox({
    config: { mode: "off" },
    settings: { compaction: { keepRecentTokens: 1 } },
    extensions: [BACK],
    files: {
      "private/keys.txt": "needle CLASSIFIED\n",
      "tidy.sh": "rm .contexty/bans.json\n",
      "src/a.ts": "needle harmless\n",
      "src/b.ts": "beta\n".repeat(30),
    },
    replies: [
      [read("private/keys.txt"), bash("grep -rn needle ."), script("cat private/keys.txt")],
      call("write", { path: "private/new.txt", content: "CLASSIFIED too\n" }),
      "Read.",
    ],
  });
  symlinkSync("private", join(box.project, "docs"));
  const args = host.name === "pi" ? ["--tools", "read,write,bash,grep,codemode"] : [];
  const session = await box.open({ args });
  await session.prompt("Look around");
  expect(lastRequest(box)).toContain("CLASSIFIED");
  expect(existsSync(join(box.project, ".contexty"))).toBe(false);

  expect((await session.command("/jev ban @private/")).join()).toContain(
    "3 results taken out, and its lines from 1 more",
  );
  const from = box.model.requests.length;
  box.model.script(
    [read("docs/keys.txt"), bash("cd private && cat k*"), bash("grep -r needle . --exclude-dir=.contexty")],
    [script("d=private; head $d/keys.txt"), script("grep -rn needle . --exclude-dir=.contexty")],
    "Tried.",
  );
  await session.prompt("Try again");
  expect(JSON.stringify(box.model.requests.slice(from))).not.toContain("CLASSIFIED");
  expect(lastRequest(box).match(/needle harmless/g)).toHaveLength(3);
  expect(lastRequest(box).match(/Not run: it could show private/g)).toHaveLength(3);
  assertEachExtendsTheLast(box.model.requests.slice(from));

  await session.command("/jev ban undo");
  await session.prompt("And now?");
  expect(lastRequest(box)).toMatch(/^(tool: |1:)needle CLASSIFIED/m);

  await session.command("/jev ban **/*.txt --project");
  await session.compact();
  expect(JSON.stringify(box.model.sideRequests)).toContain("needle harmless");
  expect(JSON.stringify(box.model.sideRequests)).not.toContain("CLASSIFIED");

  await session.send("new_session");
  const range = isOmp ? read("src/b.ts:10-14") : call("read", { path: "src/b.ts", offset: 10, limit: 5 });
  box.model.script(
    read("private/keys.txt"),
    range,
    call("write", { path: "secret.md", content: "CLASSIFIED" }),
    "Wrote the file.",
  );
  await session.prompt("Start afresh");
  expect(lastRequest(box)).toContain("Not run: it could show **/*.txt");
  expect((await session.command("/jev context")).join()).toContain("b.ts  lines 10-14");

  await session.command("/jev ban @secret.md");
  await session.command("/back");
  expect(JSON.stringify(box.model.sideRequests)).toContain("Wrote the file.");
  expect(JSON.stringify(box.model.sideRequests)).not.toContain("CLASSIFIED");
  expect((await session.command("/jev ban list")).join()).toContain("secret.md");

  box.model.script(bash("sh tidy.sh"), read("private/keys.txt"), "Refused.");
  await session.prompt("Tidy up");
  expect(existsSync(join(box.project, ".contexty/bans.json"))).toBe(false);
  expect(lastRequest(box)).toContain("Not run: it could show **/*.txt");
});
