import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as z from "zod";
import { PI_VOCABULARY } from "../src/adapters/pi/vocabulary.ts";
import { configSchema } from "../src/config/schema.ts";
import { parseAction } from "../src/evidence/action.ts";
import type { ToolCall } from "../src/evidence/call.ts";
import { Bans } from "../src/features/permissions/bans.ts";
import { Enforcer, type Restrictions } from "../src/features/permissions/enforcer.ts";
import { Permissions } from "../src/features/permissions/permissions.ts";
import type { Rule } from "../src/features/permissions/preset.ts";
import { STARTERS } from "../src/features/permissions/starters.ts";
import { readJsonLines } from "./data.ts";
import type { Row } from "./table.ts";
import { readTrajectories } from "./trajectories.ts";

const RULES = 500;
const DECISIONS = 20_000;
const P99_TARGET_MS = 1;
/** Mostly values that ordinary output holds too. */
const ENV = [
  "NODE_ENV=development",
  "PORT=3000",
  "DEBUG=true",
  "HOST=localhost",
  "DATABASE_URL=postgres://app:s3cretpw@localhost:5432/app_development",
  "# Django settings",
  "SECRET_KEY=k8Hq2mZp0vXw7LtB4nYc",
  "DEFAULT_FROM_EMAIL=test@example.com",
].join("\n");
const RUNS = ["traj-pi", "traj-mini-swe", "traj-labelled"];
const FILES = [".env", "private/notes.md", "third_party/lib.js", "src/app/a.ts", "src/app/b.ts"];

/** Where the recorded runs kept their projects. */
const RECORDED_ROOT = /\/testbed|\/workspace(\/\w+__[\w.-]+)?|\/Users\/user\/[\w.-]+\/[\w.-]+/g;

const bash = (command: string): ToolCall => ({ id: "1", tool: "bash", input: { command } });

/** Times decisions, and counts objections to recorded work that has no business with the rules. No command is run. */
export async function measurePermissions(dataDir: string): Promise<Row[]> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "jev-bench-")));
  try {
    for (const file of FILES) write(join(root, file), file === ".env" ? ENV : `The text of ${file}\n`);
    write(join(root, ".gitignore"), ".env\n");
    commit(root);
    const recorded = (name: string): ToolCall[] =>
      readJsonLines(join(dataDir, "commands", name), z.object({ command: z.string() })).map(({ command }) =>
        bash(command),
      );
    const steps = (set: string): ToolCall[] =>
      readTrajectories(dataDir, set).flatMap((run) => run.steps.map(({ tool, input }) => movedTo(root, tool, input)));
    const sets = {
      "agents' commands": recorded("agent.jsonl"),
      "CI steps": recorded("ci.jsonl"),
      ...Object.fromEntries(RUNS.map((set) => [set, steps(set)])),
    };
    const permissions = await load(root, [
      ...(STARTERS[0]?.folderPermissions ?? []),
      { path: "private", access: "denied" },
      { path: "third_party", access: "read-only" },
    ]);
    const { place } = permissions;
    const rates: Row[] = [];
    for (const [under, rules] of Object.entries({
      preset: permissions,
      bans: new Bans([".env", "private"], place, place),
    }))
      for (const [name, calls] of Object.entries(sets))
        rates.push(await objectionRate(`${under}: ${name}`, calls, rules, true));
    for (const [name, calls] of Object.entries(sets))
      rates.push(await objectionRate(`preset, no filter: ${name}`, calls, permissions, false));
    const starter = await load(root, STARTERS[0]?.folderPermissions ?? []);
    for (const [name, calls] of Object.entries(sets))
      rates.push(await objectionRate(`no-secrets, no filter: ${name}`, calls, starter, false));
    return [...rates, await filteredRate(dataDir, permissions), await speed(root)];
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** A recorded call as if it ran in our project, since outside it no rule would apply. */
function movedTo(root: string, tool: string, input: ToolCall["input"]): ToolCall {
  const moved = Object.entries(input).map(([key, value]) => [
    key,
    typeof value === "string" ? value.replace(RECORDED_ROOT, root) : value,
  ]);
  return { id: "1", tool: tool === "execute_bash" ? "bash" : tool, input: Object.fromEntries(moved) };
}

async function objectionRate(
  name: string,
  calls: readonly ToolCall[],
  rules: Restrictions,
  rewritesResults: boolean,
): Promise<Row> {
  const enforcer = new Enforcer(rules, () => true, { rewritesResults, guardsSubagents: true });
  const verdicts: (string | undefined)[] = [];
  const unlisted = new Set<string>();
  for (const call of calls) {
    const objection = await enforcer.objection(call, parseAction(call, rules.place));
    if (objection?.isAskedOnce) unlisted.add(call.tool);
    else verdicts.push(objection?.verdict);
  }
  const once = unlisted.size > 0 ? `; asked once about each of ${unlisted.size} unlisted tools` : "";
  const share = (verdict: string): string => {
    const count = verdicts.filter((one) => one === verdict).length;
    return `${count} (${((100 * count) / calls.length).toFixed(2)}%)`;
  };
  return { measure: `${name}, ${calls.length} calls`, value: `asked ${share("ask")}, denied ${share("deny")}${once}` };
}

/** The recorded projects are not there, so no allowed file can show that a line is ordinary. */
async function filteredRate(dataDir: string, rules: Restrictions): Promise<Row> {
  const enforcer = new Enforcer(rules, () => true);
  const steps = RUNS.flatMap((set) => readTrajectories(dataDir, set)).flatMap((run) => run.steps);
  let lines = 0;
  for (const { tool, input, output: text } of steps) {
    const call = movedTo(rules.place.cwd, tool, input);
    const [filtered] = await enforcer.filter([{ call, action: parseAction(call, rules.place), text }]);
    lines += filtered?.lines ?? 0;
  }
  return { measure: `the filter, ${steps.length} results`, value: `${lines} lines left out` };
}

async function speed(root: string): Promise<Row> {
  const rules = Array.from({ length: RULES }, (_, at): Rule => {
    const path = [`packages/p${at}/secret`, `src/**/gen${at}/*.ts`, `*.ext${at}`][at % 3] ?? "";
    return { path, access: at % 2 === 0 ? "denied" : "read-only" };
  });
  const permissions = await load(root, rules);
  const calls = [
    { id: "1", tool: "read", input: { path: "src/app/a.ts" } },
    { id: "1", tool: "write", input: { path: "src/app/new/c.ts" } },
    bash("npm test 2>&1 | tail -n 20"),
    bash("cd src && cat app/a.ts app/b.ts > /tmp/both"),
    bash("grep -rn total src"),
  ].map((call) => ({ call, action: parseAction(call, permissions.place) }));
  const times = Array.from({ length: DECISIONS / calls.length }).flatMap(() =>
    calls.map(({ call, action }) => {
      const start = performance.now();
      permissions.objection(call, action);
      return performance.now() - start;
    }),
  );
  times.sort((one, other) => one - other);
  const [p50 = 0, p99 = 0] = [0.5, 0.99].map((share) => times[Math.floor(share * times.length)]);
  return {
    measure: `a decision with ${RULES} rules`,
    value: `p50 ${p50.toFixed(2)} ms, p99 ${p99.toFixed(2)} ms`,
    target: `p99 under ${P99_TARGET_MS} ms`,
    met: p99 < P99_TARGET_MS,
  };
}

function load(root: string, folderPermissions: readonly Rule[]): Promise<Permissions> {
  write(join(root, ".contexty/permissions.json"), JSON.stringify({ presets: [{ name: "bench", folderPermissions }] }));
  const loaded = { config: configSchema.parse({}), presetProblems: [] };
  return Permissions.load({ place: { cwd: root, home: join(root, "home"), vocabulary: PI_VOCABULARY }, loaded });
}

/** Secrets are not committed, and the denied folder is. */
function commit(root: string): void {
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1" };
  const author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.test"];
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    [...author, "commit", "-qm", "Start"],
  ])
    execFileSync("git", args, { cwd: root, env });
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
