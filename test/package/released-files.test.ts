/**
 * `released/` holds what a build of commit b0fdc6a wrote, through `jev init`, `jev cli`, `jev mcp` and a session of pi
 * with a scripted model: /ctx add, /jev trust, /dcp sweep, /ban, /ctx remove, a compression and a loop. The project's
 * text files, Makefile and `.omo/jev-plugin.jsonc` were its input. `resumed-request.json` is the `transcript` of what
 * that build sent on resuming. Its `.gitignore` files are left out and the machine's paths are placeholders; nothing
 * else is edited. Never write these again with a later build.
 */
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../config/scratch.ts";
import { jev } from "../support/cli.ts";
import { git } from "../support/git-project.ts";
import { CHECKOUT, isOmp } from "../support/host.ts";
import { sandbox } from "../support/real-host.ts";
import { transcript } from "../support/requests.ts";
import { bash, call } from "../support/scripted-model.ts";

const FIXTURES = join(CHECKOUT, "test/package/released");
const read = (path) => call("read", { path });
const resultsIn = (request) => transcript(request).filter((line) => line.startsWith("tool: "));

async function releasedFiles() {
  const box = await sandbox({ skills: { "pdf-forms": "Fill in PDF forms" } });
  // b0fdc6a names a consent record by the SHA-256 of the path inside it, so the name has to follow that path.
  const digest = createHash("sha256").update(join(box.project, ".git")).digest("hex");
  for (const name of readdirSync(FIXTURES, { recursive: true, encoding: "utf8" })) {
    if (!statSync(join(FIXTURES, name)).isFile()) continue;
    const text = readFileSync(join(FIXTURES, name), "utf8");
    const filled = text.replaceAll("{{ROOT}}", box.root).replaceAll("{{CHECKOUT}}/", CHECKOUT);
    put(join(box.root, name.replace("PROJECT_DIGEST", digest)), filled);
  }
  git(box.project, "init", "-q");
  // A pin that Git tracks needs consent.
  git(box.project, "add", ".contexty/pins.json");
  return box;
}

// omp has a session format of its own.
test.skipIf(isOmp)("a released session resumes as it did, and a new one keeps the stored settings", async () => {
  const box = await releasedFiles();
  const { requests } = box.model;
  const session = await box.open({ resume: true });

  box.model.script([read("notes.txt"), call("jev_recall", { id: "rVVpbUFMG" })], "Fine.");
  await session.prompt("Go on");
  expect(transcript(requests[0])).toEqual(JSON.parse(readFileSync(join(FIXTURES, "resumed-request.json"), "utf8")));
  const [sessionBan, recalled] = resultsIn(requests[1]).slice(-2);
  expect(sessionBan).toMatch(/Not run.*notes\.txt.*banned/);
  expect(recalled).toContain("RATE row 25");

  await session.send("new_session");
  const reads = ["data/customers.txt", "private/plan.txt", "notes.txt"].map(read);
  box.model.script([...reads, bash("seq -f 'compiled module %g' 900")], "Fine.");
  await session.prompt("Fill in this PDF form");
  // `dcp.enabled` is in the user's config. Code search is in the project's, and needs consent.
  expect(requests[2].tools.map((tool) => tool.function.name)).toEqual(
    expect.arrayContaining(["compress", "jev_code_search"]),
  );
  expect(transcript(requests[2]).slice(1).sort()).toEqual([
    expect.stringContaining('"pdf-forms" skill'),
    expect.stringMatching(/pinned style\.md.*Write amounts in cents/s),
  ]);
  const [denied, projectBan, allowed, shortened] = resultsIn(requests[3]);
  expect(denied).toContain("no-secrets");
  expect(projectBan).toMatch(/Not run.*private.*banned/);
  expect(allowed).toContain("NOTE row 1");
  expect(shortened).toContain("jev_recall");
  expect(JSON.stringify(requests)).not.toMatch(/CUSTOMER row|PLAN row|compiled module 450/);
  expect(session.notifications.filter(({ level }) => level !== "info")).toEqual([]);
});

test("jev reads the released cases and session", async () => {
  const box = await releasedFiles();
  async function printed(...args) {
    const { exitCode, stdout, stderr } = await jev(args, { cwd: box.project, home: box.home });
    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: "" });
    return JSON.parse(stdout);
  }
  const [replay, audit, report] = await Promise.all([
    printed("replay"),
    printed("audit", box.sessionFile(), "--json"),
    printed("report", box.sessionFile(), "--json"),
  ]);
  // b0fdc6a printed the same figures.
  expect(replay.summary).toMatchObject({ cases: 2, agreement_rate: 1, outcomes: { completed: 1 }, skipped_lines: 0 });
  expect(audit).toMatchObject({
    notes: [{ advisor: "skills" }, { advisor: "loopDetection", toolCallId: "call_9_0" }],
    checks: Array(3).fill({ kind: "test", status: "failed" }),
    requests: 3,
    turns: 7,
  });
  expect(report).toMatchObject({
    sessions: 1,
    advisors: { skills: { notes: 1, followed: 0 }, loopDetection: { notes: 1, followed: 1 } },
    agent: { promptTokens: 1000 },
  });
});
