import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { MAX_TEXT_BYTES } from "../../../../src/features/permissions/text/protected-text.ts";
import { FILES, GUARDED, PRESETS, preset, SECRET } from "../../../features/permissions/project.ts";
import { jev } from "../../../support/cli.ts";
import { commitAll } from "../../../support/git-project.ts";
import { host } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { assertEachExtendsTheLast, textOf } from "../../../support/requests.ts";
import { bash, call } from "../../../support/scripted-model.ts";

const presets = [GUARDED, preset("no-shell", {}, ["shell"]), preset("look", {}, ["file-write"]), preset("open")];
const { ".git/HEAD": _head, ...sources } = FILES;
const files = { ...sources, [PRESETS]: { version: 1, presets } };
/** pi's script tool is off until it is named. */
const args = host.name === "pi" ? ["--tools", "read,write,grep,bash,codemode,acpm,jev_recall"] : [];

function nested(command) {
  const run = (tools) => `await ${tools}.bash(${JSON.stringify({ command })}).catch(String)`;
  return host.name === "pi"
    ? call("codemode", { code: `return ${run("tools")};` })
    : call("eval", { language: "js", code: `console.log(JSON.stringify(${run("tool")}))`, summary: "Run a command" });
}

const write = (path) => call("write", { path, content: "x" });
const has = (text) => expect.stringContaining(text);
const results = (box, count) =>
  box.model.requests
    .at(-1)
    .messages.filter(({ role }) => role === "tool")
    .slice(-count)
    .sort((one, other) => one.tool_call_id.localeCompare(other.tool_call_id, "en", { numeric: true }))
    .map(textOf);

test("no route brings in denied content, with judging off, a fault in the config and no UI", async () => {
  const calls = [
    [bash('d=private; head "$d/a"'), 'preset "guarded" denies private'],
    [bash('base64 "$FOLDER/a"'), "Nobody is here to ask"],
    [bash("git commit -q --allow-empty -m 'Keep private/a out' && git log --format=%s"), "Keep private/a out"],
    [bash("git log -p | grep -i token"), "+token open"],
    [bash("git archive HEAD | tar -xO; exit 3"), "Command exited with code 3"],
    [bash("git grep -h token main | grep -o 'token.*'"), "token open"],
    [bash("git diff > ../all.patch && echo Saved"), "Saved"],
    [bash("sh start.sh"), "1 line from files that the permission preset denies"],
    [bash("grep -rh gander . --exclude-dir .git --exclude-dir .contexty"), "1 line from files that the permission"],
    [bash("git log -p | base64"), "saved or rewritten unchecked"],
    [bash("perl -ne print docs/guide.md"), "which the user banned"],
    [bash("find src -name '*.ts' | xargs cat"), "token open"],
    [call("read", { path: "docs/x/a" }), "denies private"],
    [write("docs/x/new"), "denies private"],
    [
      bash("grep -Rn token . --exclude-dir .git --exclude-dir .contexty"),
      "3 lines from files that the permission preset denies",
    ],
    [nested('d=private; head "$d/a"'), "denies private"],
    [nested("grep -rn token certs docs src"), "token open"],
    [write(PRESETS), "holds the user's settings"],
    [call("acpm", { command: "switch", name: "open" }), "Only the user"],
    [call("acpm", { command: "list" }), "* guarded"],
  ];
  const box = await sandbox({
    files: { ...files, ".contexty/bans.json": { bans: ["docs/guide.md"] }, "docs/guide.md": "token banned\n" },
    config: { mode: "off", limits: { timeoutMs: "soon" }, acpm: { defaultPreset: "guarded" } },
    replies: [calls.map(([one]) => one), "Done."],
    env: { GIT_AUTHOR_NAME: "a", GIT_COMMITTER_NAME: "a", EMAIL: "a@example.com" },
  });
  commitAll(box.project);
  symlinkSync("../private", join(box.project, "docs/x"));
  const untracked = {
    "start.sh": '. private/settings; echo "Signed in with $DB_PASS"',
    "private/settings": "DB_PASS=hunter2\n",
    "private/dump.sql": `${"-- \n".repeat(MAX_TEXT_BYTES / 4)}a goose and a gander\n`,
  };
  for (const [name, text] of Object.entries(untracked)) writeFileSync(join(box.project, name), text);
  const [, search] = await Promise.all([
    box.run("Look around", { args }),
    jev(["search", "token", "--json"], { cwd: box.project, home: box.home }),
  ]);

  expect(results(box, calls.length)).toEqual(calls.map(([, text]) => has(text)));
  expect(JSON.stringify(box.model.requests)).not.toMatch(new RegExp(`${SECRET}|token banned|hunter2|a goose`));
  expect(existsSync(join(box.project, "private/new"))).toBe(false);
  assertEachExtendsTheLast(box.model.requests);
  expect(search.stdout).toContain("src/a.ts");
  expect(search.stdout).not.toContain(SECRET);
});

test("a preset holds for the host's own spellings, its scripts and the log of a long output, and asks in its dialog", async () => {
  const many = (text, count) => `token ${text} in a line that is long enough\n`.repeat(count);
  const box = await sandbox({
    files: {
      ...files,
      [PRESETS]: {
        version: 1,
        activePreset: "types",
        presets: [...presets, preset("types", { "@types": "denied", private: "denied" })],
      },
      "@types/a.d.ts": `denied ${SECRET}\n`,
      "certs/site.pem": many(SECRET, 60),
      "notes/many.txt": many("open", 2100),
    },
    config: { mode: "off" },
  });
  const session = await box.open({ args });
  const say = async (...replies) => {
    box.model.script(...replies, "Done.");
    await session.prompt("Go on");
    return JSON.stringify(box.model.requests.at(-1));
  };
  // omp splits the second, and finds the last by its ending.
  const reads = ["@types/a.d.ts", "src/a.ts;private/a", "a.d.ts"].map((path) => call("read", { path }));
  expect(await say(reads)).not.toContain(SECRET);
  await session.command("/jev permissions switch no-shell");
  await say(nested("ls"));
  expect(results(box, 1)).toEqual([has("turns off shell")]);

  await session.command("/jev permissions switch guarded");
  // senpi drops the sign, and finds no such file.
  if (host.name !== "senpi") expect(await say(reads[0])).toContain(`denied ${SECRET}`);
  for (const [confirms, result] of [
    [false, "The user said no"],
    [true, "token open"],
  ]) {
    session.confirms = confirms;
    await say(bash("cat $(ls src/*) | tr x y"));
    expect(results(box, 1)).toEqual([has(result)]);
  }

  // senpi drops what it cuts, and keeps no log.
  if (host.name !== "pi") return;
  const search = "grep -rn token certs notes";
  const expectCleanLog = async () => {
    await say(bash(search));
    const [, log] = /Full output: ([^\]]+)\]/.exec(results(box, 1)[0]);
    expect(readFileSync(log, "utf8")).toContain("notes/many.txt:1:");
    expect(readFileSync(log, "utf8")).not.toContain(SECRET);
  };
  await expectCleanLog();
  // A script is handed more of the output than the model is.
  await say(
    call("codemode", {
      code: `return (await tools.bash({ command: "${search}" })).output.split("\\n", 2).map((line) => [...line].join(" "));`,
    }),
  );
  expect(results(box, 1)[0].replaceAll(" ", "")).toMatch(/60linesfromfiles.*notes\/many/s);

  await session.command("/jev ban *.pem");
  await session.command("/jev permissions switch open");
  await expectCleanLog();
});

test.runIf(host.name === "senpi")("a background job's poll and notice are filtered", async () => {
  const command = "grep -rh token certs src; sleep 5; grep -rh token certs";
  const box = await sandbox({ files, replies: [call("bash", { command, run_in_background: true }), "Started."] });
  const session = await box.open();
  await session.prompt("Search");
  const [, id] = /ID: ([\w-]+)/.exec(results(box, 1)[0]);
  box.model.script(call("bash_output", { bash_id: id }), "Polled.", "Noted.");
  await session.prompt("Poll");
  const sent = () => box.model.requests.at(-1).messages.map(textOf).join("\n");
  await vi.waitFor(() => expect(sent()).toMatch(/Background terminal session.*denies left out/s), 30_000);
  expect(sent()).toContain("token open");
  expect(JSON.stringify(box.model.requests)).not.toContain(SECRET);
});
