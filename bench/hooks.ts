import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { ProgramName } from "../src/adapters/hooks/dialect.ts";
import { guardScript } from "../src/adapters/hooks/install/guard-script.ts";
import { median, quantile, type Row } from "./table.ts";

const bundle = (name: string): string => fileURLToPath(new URL(`../dist/${name}.js`, import.meta.url));
const TURNS = 200;
const GUARD_RUNS = 21;
const TARGET_MS = 10;

export async function measureHooks(): Promise<Row[]> {
  const home = mkdtempSync(join(tmpdir(), "jev-bench-"));
  const project = join(home, "project");
  try {
    for (const folder of [".omo", "project/.contexty"]) mkdirSync(join(home, folder), { recursive: true });
    writeFileSync(join(home, ".omo/jev-plugin.jsonc"), '{"mode": "advise", "provider": {"selected": "local"}}');
    execFileSync("git", ["init", "-q"], { cwd: project });
    const rows = [await measureEvents("claude", home, project), await measureEvents("codex", home, project)];
    rows.push(measureGuard("no rules", home, project));
    writeFileSync(join(project, ".contexty/bans.json"), '{"bans": ["keys.txt"]}');
    return [...rows, measureGuard("with a ban", home, project)];
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** From writing an event to the built server until its answer is read. The harness's own share is not in it. */
async function measureEvents(program: ProgramName, home: string, cwd: string): Promise<Row> {
  const env = { PATH: process.env.PATH, HOME: home };
  const server = spawn(process.execPath, [bundle("hook-server"), program], {
    cwd,
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const answers = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const transcript = join(home, `${program}.jsonl`);
  const times: number[] = [];
  const request = async (method: string, params: object): Promise<void> => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: times.length, method, params })}\n`);
    const { value = "" } = await answers.next();
    if (!value.includes('"result"') || value.includes("internal error"))
      throw new Error(`The server answered: ${value}`);
  };
  const send = async (event: string, fields: object): Promise<void> => {
    const payload = { hook_event_name: event, session_id: program, transcript_path: transcript, cwd, ...fields };
    const startedAt = performance.now();
    await request("tools/call", { name: "hook", arguments: payload });
    times.push(performance.now() - startedAt);
  };

  await request("initialize", {});
  await send("UserPromptSubmit", { prompt: "Explain how the parser works" });
  for (let turn = 0; turn < TURNS; turn++) {
    const output = `const line${turn} = "some code";\n`.repeat(100);
    const call = { tool_name: "Bash", tool_use_id: `call_${turn}`, tool_input: { command: `cat file${turn}.js` } };
    await send("PreToolUse", call);
    const item = { type: "CommandExecution", id: call.tool_use_id, aggregated_output: output, exit_code: 0 };
    appendFileSync(transcript, `${JSON.stringify({ type: "event_msg", payload: { type: "item_completed", item } })}\n`);
    await send("PostToolUse", { ...call, tool_response: program === "claude" ? { stdout: output } : output });
    if (program === "claude") await send("PostToolBatch", { tool_calls: [{ ...call, tool_response: output }] });
  }
  await send("Stop", { last_assistant_message: "It reads tokens." });
  server.stdin.end();
  await once(server, "exit");
  return {
    measure: `An event of ${program}, p50 (p95)`,
    value: `${median(times).toFixed(1)} ms (${quantile(times, 0.95).toFixed(1)})`,
    target: `< ${TARGET_MS} ms`,
    met: median(times) < TARGET_MS,
  };
}

function measureGuard(label: string, home: string, cwd: string): Row {
  const script = guardScript("codex", process.execPath, bundle("hook-guard"));
  const call = { hook_event_name: "PreToolUse", session_id: "s", tool_name: "Bash", tool_input: { command: "cat a" } };
  const times = Array.from({ length: GUARD_RUNS }, () => {
    const startedAt = performance.now();
    execFileSync("sh", ["-c", script], {
      cwd,
      env: { PATH: process.env.PATH, HOME: home },
      input: JSON.stringify(call),
    });
    return performance.now() - startedAt;
  });
  return { measure: `The guard before a call, ${label}, p50`, value: `${median(times).toFixed(1)} ms` };
}
