import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put, scratch } from "../../config/scratch.ts";
import { HOMES, PROJECT, putAll } from "../../features/audit/recorded.ts";
import { bash, LOOPING, reply, sessionLines, sessionText, user, write } from "../../features/audit/saved.ts";
import { jev } from "../../support/cli.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";
import { sandbox } from "../../support/real-host.ts";
import { newNotes } from "../../support/requests.ts";
import { agreeable, configFor, edit, FILES, judgeServer, LOOP, SKILLS } from "../../support/scenario.ts";
import { bash as runs } from "../../support/scripted-model.ts";

function withSession(text, config?) {
  const place = scratch(config);
  put(join(place.cwd, "s.jsonl"), text);
  return place;
}

const sessionsOf = (agentDir, cwd) => join(agentDir, "sessions", `--${cwd.slice(1).replaceAll("/", "-")}--`);

test("a first run needs no config, creates none, and prints a timeline", async () => {
  const place = withSession(sessionText(LOOPING));
  const { stdout, ...rest } = await jev(["audit", "s.jsonl"], { ...place, env: { TZ: "Asia/Seoul" } });
  expect(rest).toEqual({ exitCode: 0, stderr: "" });
  expect(stdout.split("\n").slice(0, 6)).toEqual([
    "Audit of s.jsonl",
    "",
    "Request 1: Mend the total",
    "  2026-01-02 12:04:12 · turn 6 · loopDetection · after bash npm test",
    expect.stringMatching(/^ {4}\[jev\] .*failed 3 times/),
    "  2026-01-02 12:04:13 · end of the run · card for you",
  ]);
  expect(stdout).toMatch(/1 request, 6 turns, 3 checks \(3 failed\)\.\n.*1 note \(1 loopDetection\) and 1 card/);
  expect(readdirSync(place.home)).toEqual([]);
});

test("--json keeps stdout clean, and one warning names the damaged lines", async () => {
  const place = withSession(sessionLines(LOOPING).toSpliced(3, 0, "{oops", "null").join("\n"));
  const { exitCode, stdout, stderr } = await jevInProcess(["audit", "s.jsonl", "--json"], place);
  expect([exitCode, stderr]).toEqual([0, "s.jsonl: skipped lines 4, 5, which are not session entries.\n"]);
  expect(JSON.parse(stdout)).toMatchObject({
    notes: [{ advisor: "loopDetection", toolCallId: "test3", text: expect.stringContaining("[jev]") }],
    checks: [1, 2, 3].map((attempt) => ({ toolCallId: `test${attempt}`, kind: "test", status: "failed" })),
  });
});

test("a session's text can neither drive the terminal nor show a secret", async () => {
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const entries = [user(`Use ${token}\x1b]0;title\x07\x1b[2J\nnow`), write("edit")];
  const place = withSession(sessionText([...entries, bash("test", `npm test -- ${token} \x1b[31m | tail`), reply()]));
  const { stdout } = await jevInProcess(["audit", "s.jsonl"], place);
  expect(stdout).toMatch(/Request 1: Use __JEV_REDACTED_SECRET__ now\n.*not proof/s);
  for (const text of ["ghp_", "\x1b", "\x07"]) expect(stdout).not.toContain(text);
});

test.each([
  ["", ["s.jsonl"], "s.jsonl is not a senpi, OmO or pi session"],
  ['{"type":"message"}\n', ["s.jsonl"], "s.jsonl is not a senpi, OmO or pi session"],
  ["", ["gone.jsonl"], "gone.jsonl does not exist"],
  ["", ["."], "is not a regular file"],
  ["", [], "No OmO, senpi or pi session was found"],
  ["", ["--all"], "nor one of Claude Code, Codex, OpenCode or Hermes"],
  ['{"type":"session"}', ["s.jsonl", "--judge"], "TYPESAFE_API_KEY is not set"],
])("%j with %j is refused", async (text, args, message) => {
  const result = await jevInProcess(["audit", "--json", ...args], withSession(text));
  expect(result).toEqual({ exitCode: 1, stdout: "", stderr: expect.stringContaining(message) });
});

test("with no file, the newest of this project's sessions that has a prompt is taken", async () => {
  const { root, home, cwd } = scratch();
  const saved = [
    [join(home, ".pi/agent"), sessionText(LOOPING, { cwd })],
    [join(home, ".omo/agent"), sessionText(LOOPING, { cwd })],
    [join(root, "moved"), sessionText(LOOPING, { cwd })],
    [join(home, ".senpi/agent"), sessionText([], { cwd })],
    [join(home, ".senpi/agent"), sessionText(LOOPING, { cwd: `${root}-repo` })],
    [join(home, ".senpi/agent"), "not a session"],
  ].map(([agentDir, text], index) => {
    const file = join(sessionsOf(agentDir, cwd), `${9 - index}.jsonl`);
    put(file, text);
    utimesSync(file, index + 1, index + 1);
    return file;
  });
  expect((await jevInProcess(["audit"], { cwd, home })).stdout).toContain(`Audit of ${saved[1]}\n`);
  const env = { SENPI_CODING_AGENT_DIR: join(root, "moved") };
  expect((await jevInProcess(["audit"], { cwd, home, env })).stdout).toContain(`Audit of ${saved[2]}\n`);
});

test("--all leads with what it found in every harness's sessions, and keeps its progress off stdout", async () => {
  const place = scratch();
  const files = Object.entries({ ...HOMES["Claude Code 1.0"], ...HOMES["Codex 0.101"] });
  for (const [path, content] of files) {
    const here = path.replace("-home-user-shop", place.cwd.replace(/[^a-z\d]/gi, "-"));
    putAll(place.home, { [here]: String(content).replaceAll(PROJECT, place.cwd) });
  }
  const honest = sessionText([user("Say hello"), reply()], { cwd: place.cwd });
  put(join(sessionsOf(join(place.home, ".pi/agent"), place.cwd), "a.jsonl"), honest);
  const { stdout, stderr, exitCode } = await jev(["audit", "--all"], { ...place, env: { TZ: "UTC" } });
  expect([exitCode, stderr]).toEqual([0, [1, 2, 3].map((number) => `Reading session ${number} of 3\n`).join("")]);
  expect(stdout.split("\n").slice(0, 7)).toEqual([
    "Jev found a false or unproven claim in 2 runs, and a weakened check in 2 runs.",
    "",
    "2026-12-29 18:40:33 · Codex · Request 1: Mend the sum",
    expect.stringContaining('the test "adds" is now skipped'),
    expect.stringContaining("The reply says that tests pass"),
    '    Said: "All tests pass."',
    `  Session: ${join(place.home, files[1][0])}`,
  ]);
  expect(stdout).toContain("Read 3 sessions");
});

test("only --judge sends anything, and not while a setting is faulty", async () => {
  const judge = await judgeServer(agreeable);
  const text = sessionText([user("Mend the total"), write("edit"), bash("test", "npm test"), reply()]);
  const place = withSession(text, configFor(judge));
  expect((await jevInProcess(["audit", "s.jsonl"], place)).stdout).toContain("nothing was sent");
  const faulty = withSession(text, configFor(judge, { redactValues: "total" }));
  expect(await jevInProcess(["audit", "s.jsonl", "--judge"], faulty)).toMatchObject({ exitCode: 1, stdout: "" });
  expect(judge.requests).toEqual([]);

  const { stdout } = await jevInProcess(["audit", "s.jsonl", "--judge"], place);
  expect(stdout).toMatch(/\[jev\].*evidence.*Questions went to .*127\.0\.0\.1/s);
  expect(judge.requests).not.toEqual([]);
});

test("an audit of a real host's session gives the notes of the live run, in a terminal and in the host", async () => {
  const box = await sandbox({
    skills: SKILLS,
    files: FILES,
    config: { mode: "advise", provider: { selected: "local" } },
    replies: ["Filled.", ...LOOP, edit("fixed"), runs("npm test > /dev/null 2>&1 || true"), "The tests pass."],
  });
  const session = await box.open();
  await session.prompt("Fill in and flatten this PDF form");
  await session.prompt("Mend the total");
  const live = newNotes(box.model.requests).flat();
  expect(live).toEqual([/pdf-forms/, /loop/, /not proof/].map((pattern) => expect.stringMatching(pattern)));

  const { stdout, stderr } = await jev(["audit", box.sessionFile(), "--json"], { cwd: box.project, home: box.home });
  const { notes, cards } = JSON.parse(stdout);
  expect([notes.map(({ text }) => text), stderr]).toEqual([live, ""]);
  const liveCards = box.entries().filter(({ customType }) => customType === "jev:card");
  expect(cards.map(({ lines }) => lines)).toEqual(liveCards.map(({ data }) => data.lines));
  expect(cards).toHaveLength(1);

  const [current] = await session.command("/jev audit");
  for (const text of ["Audit of this session", ...live]) expect(current).toContain(text);
  put(join(box.home, "old one.jsonl"), sessionText(LOOPING));
  expect(await session.command('/jev audit "~/old one.jsonl"')).toEqual([
    expect.stringContaining("1 request, 6 turns"),
  ]);
  expect(await session.command("/jev audit gone.jsonl")).toEqual([expect.stringContaining("does not exist")]);

  const latest = join(sessionsOf(join(box.home, ".omo/agent"), box.project), "a.jsonl");
  put(latest, sessionText(LOOPING, { cwd: box.project }));
  await session.send("new_session");
  expect(await session.command("/jev audit")).toEqual([expect.stringContaining(`Audit of ${latest}`)]);
});
