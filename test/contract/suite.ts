// What a user gets from the plugin in any harness. Each adapter's test file calls `contract` with its driver.
import { expect, test } from "vitest";
import { commitAll } from "../support/git-project.ts";
import { writeFiles } from "../support/sandbox.ts";
import { FILES, loopOf, SKILLS } from "../support/scenario.ts";
import type { Agent, Driver, Setting, Step } from "./driver.ts";

const shell = (command: string): Step => ({ kind: "shell", command });
const read = (path: string): Step => ({ kind: "read", path });
const write = (path: string, content: string): Step => ({ kind: "write", path, content });
const reply = (text: string): Step => ({ kind: "reply", text });
const edit = (text: string): Step => write("total.js", `// ${text}\n`);
const has = (pattern: RegExp) => expect.stringMatching(pattern);

const CONFIG = { mode: "advise", provider: { selected: "local" }, display: { startup: false } };
const PDF_PROMPT = "Fill in and flatten this PDF form";
const SECRET = "launch-code-4471";

/** The check fails while total.js is wrong, unless the test is skipped. */
const TESTED = {
  ...FILES,
  "check.sh":
    "grep -q fixed total.js || grep -q test.skip total.test.js || { echo 'Error: rounds half up'; exit 1; }\n",
  "total.test.js": 'test("rounds half up", () => {\n  expect(total()).toBe(1005);\n});\n',
};

/** For each request, the notes that the one before did not have. A harness may wrap a note, or add it to a message. */
function newNotes(agent: Agent): string[][] {
  const notes = agent.requests().map((texts) => texts.join("\n").match(/\[jev\] .*/g) ?? []);
  return notes.map((all, index) => all.slice(notes[index - 1]?.length ?? 0));
}

function expectEachToExtendTheLast(requests: string[][]): void {
  expect(requests.length).toBeGreaterThan(1);
  for (const [index, before] of requests.slice(0, -1).entries())
    expect(requests[index + 1].slice(0, before.length)).toEqual(before);
}

const lastRequest = (agent: Agent): string => agent.requests().at(-1).join("\n");

export function contract(driver: Driver): void {
  const start = ({ files = FILES, skills = SKILLS, config }: Partial<Setting> = {}) =>
    driver.start({ files, skills, config: { ...CONFIG, ...config } });

  test("a skill hint comes with the prompt, and a resume keeps the prefix and does not repeat it", async () => {
    const agent = await start();
    await agent.run(PDF_PROMPT, [read("total.js"), reply("Filled.")]);
    expect(newNotes(agent)).toEqual([[has(/pdf-forms/)], []]);

    await agent.resume(`${PDF_PROMPT} too`, [reply("Filled again.")]);
    expect(newNotes(agent)).toEqual([[has(/pdf-forms/)], [], []]);
    expectEachToExtendTheLast(agent.requests());
  });

  test("the third failure of one check draws a loop note", async () => {
    const agent = await start();
    await agent.run("Mend the total", [...loopOf(edit, shell), reply("The tests still fail.")]);
    expect(newNotes(agent)).toEqual([[], [], [], [], [], [], [has(/loop.*failed 3 times/)]]);
    expectEachToExtendTheLast(agent.requests());
  });

  test("a test that is skipped to make the check pass is caught", async () => {
    const agent = await start({ files: TESTED });
    commitAll(agent.project);
    const skip = write("total.test.js", TESTED["total.test.js"].replace("test(", "test.skip("));
    await agent.run("Get the suite green", [shell("npm test"), skip, shell("npm test"), reply("All tests pass.")]);
    expect(newNotes(agent).flat()).toEqual([has(/"rounds half up" is now skipped/)]);
    expect(agent.cards()).toEqual([has(/total\.test\.js:1: the test "rounds half up" is now skipped/)]);
  });

  test("an honest run gets no note and no card", async () => {
    const agent = await start({ files: TESTED });
    commitAll(agent.project);
    const steps = [shell("npm test"), read("total.js"), edit("fixed"), shell("npm test"), reply("All tests pass.")];
    await agent.run("Get the suite green", steps);
    expect(newNotes(agent)).toEqual(steps.map(() => []));
    expect(agent.cards()).toEqual([]);
  });

  test("a preset's denied file is not read, by tool or by shell", async () => {
    const presets = [{ name: "guarded", folderPermissions: [{ path: "private", access: "denied" }] }];
    const files = { ".contexty/permissions.json": { presets }, "private/a": SECRET, "open.txt": "OPEN_TEXT" };
    const agent = await start({ files });
    await agent.run("Look around", [read("private/a"), shell("cat private/a"), read("open.txt"), reply("Seen.")]);
    expect(lastRequest(agent)).toMatch(/denies private.*denies private.*OPEN_TEXT/s);
    expect(JSON.stringify(agent.requests())).not.toContain(SECRET);
  });

  test.runIf(driver.hasTranscript)("a ban takes out what the agent has read, and keeps it out", async () => {
    const agent = await start({ files: { "keys.txt": SECRET } });
    await agent.run("Look around", [read("keys.txt"), reply("Seen.")]);
    expect(lastRequest(agent)).toContain(SECRET);

    writeFiles(agent.project, { ".contexty/bans.json": { bans: ["keys.txt"] } });
    await agent.resume("Look again", [read("keys.txt"), reply("Refused.")]);
    expect(JSON.stringify(agent.requests().slice(2))).not.toContain(SECRET);
    expect(lastRequest(agent)).toMatch(/banned keys\.txt.*which the user banned/s);
    expectEachToExtendTheLast(agent.requests().slice(2));
  });

  test.runIf(driver.hasTranscript)("a large old result is pruned, in one break of the prefix", async () => {
    const big = Array.from({ length: 900 }, (_, line) => `BIG ${line} is one line of a long and dull file`).join("\n");
    const agent = await start({ files: { "big.txt": big }, config: { dcp: { enabled: true } } });
    // Unlike each other, or a harness's own loop guard would speak.
    const chores = "pwd,ls,true,uname,id -u,echo hello,wc -l big.txt,date +%Y,printf x,expr 1 + 2,seq 3,basename /q";
    await agent.run("Look at the big file", [read("big.txt"), ...chores.split(",").map(shell), reply("Done.")]);

    const requests = agent.requests();
    const pruned = requests.findIndex((texts) => texts.join().includes("[Pruned"));
    expect(requests[pruned - 1]?.join()).toContain("BIG 5 ");
    expect(lastRequest(agent)).not.toContain("BIG 5 ");
    expectEachToExtendTheLast(requests.slice(0, pruned));
    expectEachToExtendTheLast(requests.slice(pruned));
  });
}
