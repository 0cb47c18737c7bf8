import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listHooks } from "../../../src/adapters/hooks/codex/list-hooks.ts";
import { ROUTE_SKILL } from "../../../src/adapters/hooks/codex/route-skill.ts";
import { startProgram } from "../../../src/lib/child-process.ts";
import { readLines } from "../../../src/lib/files/lines.ts";
import { resultsIn } from "../../support/requests.ts";
import { writeFiles } from "../../support/sandbox.ts";
import { FILES } from "../../support/scenario.ts";
import { call } from "../../support/scripted-model.ts";
import { type Box, GUARDED, hooksContract, installed, type Program } from "./hooks.ts";

const shell = (cmd) => call("exec_command", { cmd });

/** Codex may send its first request before it has our tools, and then offers them through its search. */
const ourTool = (name, input) => [
  shell("sleep 1"),
  call("tool_search", { query: name }),
  call(`mcp__jev.${name}`, input),
];

const configFor = (project, url) => `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
approval_policy = "on-request"
sandbox_mode = "danger-full-access"
analytics.enabled = false
otel.metrics_exporter = "none"
[features]
apps = false
remote_plugin = false
[model_providers.scripted]
name = "scripted"
base_url = "${url}"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
[projects."${project}"]
trust_level = "trusted"
`;

/** What a user's yes to "Hooks need review" saves. */
async function review({ home, project, env }: Box) {
  const waiting = (await listHooks({ cwd: project, home, env })).filter(({ trustStatus }) => trustStatus !== "trusted");
  for (const { key, currentHash } of waiting) {
    const [hook, content] = currentHash.split("/");
    const state = `[hooks.state."${key}"]\ntrusted_hash = "${hook}"\ntrusted_content_hash = "${content}"`;
    appendFileSync(join(home, ".codex/config.toml"), `\n${state}\n`);
  }
}

const threads = new WeakMap<Box, string>();

/** Through the server behind Codex's own screens, since `codex exec` shows no hook's message. */
async function run(box: Box, prompt: string, resume: boolean): Promise<string> {
  await review(box);
  const { child, exited } = await startProgram(["codex", "app-server"], {
    cwd: box.project,
    env: box.env,
    stdio: ["pipe", "pipe", "ignore"],
    timeout: 120_000,
  });
  const send = (method, params) => child.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
  const shown = [];
  send("initialize", { clientInfo: { name: "test", version: "1" } });
  if (resume) send("thread/resume", { threadId: threads.get(box) });
  else send("thread/start", { cwd: box.project });
  try {
    for await (const { text } of readLines(child.stdout, 1e8)) {
      const { id, method, params, result, error } = JSON.parse(text);
      expect(error).toBeUndefined();
      if (id !== undefined && method !== undefined) {
        // It asks the user before a call to an MCP tool.
        expect(method).toBe("mcpServer/elicitation/request");
        child.stdin.write(`${JSON.stringify({ id, result: { action: "accept", content: {} } })}\n`);
      }
      if (result?.thread) {
        threads.set(box, result.thread.id);
        send("turn/start", { threadId: result.thread.id, input: [{ type: "text", text: prompt }] });
      }
      if (method === "hook/completed")
        shown.push(...params.run.entries.flatMap(({ kind, text }) => (kind === "context" ? [] : text)));
      if (method === "turn/completed" && params.threadId === threads.get(box)) child.stdin.end();
    }
  } finally {
    child.stdin.end();
    await exited;
  }
  return shown.join("\n");
}

const CODEX: Program = {
  name: "codex",
  configure({ home, project, url }) {
    writeFiles(home, { ".codex/config.toml": configFor(project, url) });
    return { SCRIPTED_KEY: "made-up" };
  },
  tools: () => ({
    shell,
    read: (path) => shell(`cat ${path}`),
    write: (path, content) =>
      call("apply_patch", {
        freeform: `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, "+")}\n*** End Patch`,
      }),
  }),
  // The parent and its subagent ask in either order, so each gets the same, once both have asked.
  delegating(step, model) {
    const [look, done] = [
      { calls: [step].flat(), until: model.received(3) },
      { text: "Done.", until: model.received(5) },
    ];
    return [call("multi_agent_v1.spawn_agent", { message: "Look" }), look, look, done, done];
  },
  search: (query) => ourTool("jev_code_search", { query }),
  run,
};

hooksContract(CODEX);

test("doctor finds hooks that are not yet reviewed", async () => {
  const box = await installed(CODEX);
  expect((await box.jev("doctor")).stdout).toContain("5 of the plugin's 5 hooks are not yet reviewed");
  await review(box);
  expect((await box.jev("doctor")).stdout).toContain("its 5 hooks are reviewed");
});

test("the model is offered the skill, and the skill's own example is routed", async () => {
  const box = await installed(CODEX);
  box.model.script(...ourTool("jev_route", JSON.parse(/```json(.*)```/s.exec(ROUTE_SKILL)[1])), "Routed.");
  await run(box, "Choose", false);
  expect(JSON.stringify(box.model.requests[0])).toContain("jev-route/SKILL.md");
  expect(resultsIn(box.model.requests.at(-1)).join()).toContain('"selected":"web"');
});

test("the default model's calls, made from a script, are guarded and counted", async () => {
  const box = await installed(CODEX, { files: { ...FILES, ...GUARDED } });
  const config = readFileSync(join(box.home, ".codex/config.toml"), "utf8");
  writeFiles(box.home, { ".codex/config.toml": config.replace(/^model = .*/m, "") });
  const script = (cmd) => call("exec", { freeform: `text(await tools.exec_command(${JSON.stringify({ cmd })}))` });
  box.model.script(...["cat private/a", "npm test", "npm test", "npm test"].map(script), "No luck.");
  await run(box, "Mend the total", false);
  expect(JSON.stringify(box.model.requests.at(-1))).toMatch(/denies private.*\[jev\] [^"]*failed 3 times/);
  expect(JSON.stringify(box.model.requests)).not.toContain(GUARDED["private/a"]);
});

test("registering with Claude Code afterwards leaves the review standing", async () => {
  const box = await installed(CODEX);
  await review(box);
  Object.assign(box.env, { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" });
  expect((await box.jev("init", "--host", "claude")).stdout).toContain("claude now loads");
  expect((await box.jev("doctor")).stdout).toContain("its 5 hooks are reviewed");
});
