import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, inject, onTestFinished, test } from "vitest";
import { resultsIn, toolsIn } from "../../support/requests.ts";
import { PLUGIN_CONFIG, writeFiles } from "../../support/sandbox.ts";
import { call, ScriptedModel } from "../../support/scripted-model.ts";
import type { Setting } from "../driver.ts";
import { scriptedAgent } from "../scripted.ts";
import { contract } from "../suite.ts";

const tools = {
  shell: (command) => call("terminal", { command }),
  read: (path) => call("read_file", { path }),
  write: (path, content) => call("write_file", { path, content }),
};

/** Hermes with the plugin, as `jev init` installs it. */
async function hermes({ files, skills, config }: Setting) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "jev-hermes-")));
  const [home, project, model] = [join(root, "home"), join(root, "project"), new ScriptedModel()];
  onTestFinished(() => {
    model.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });
  const url = await model.listen();
  const env = {
    PATH: [inject("programFolders").hermes, process.env.PATH].join(delimiter),
    HOME: home,
    // Hermes has no switch for its look-ups of models, so they end at the scripted server, which hangs up.
    HTTPS_PROXY: new URL(url).origin,
    npm_config_update_notifier: "false",
  };
  const settings = {
    model: { provider: "custom", default: "scripted", base_url: url, api_key: "made-up", context_length: 200_000 },
    // Its own reminder to run the tests would add turns.
    agent: { verify_on_stop: false },
    security: { tirith_enabled: false, allow_lazy_installs: false },
  };
  const skillFiles = Object.entries(skills).map(([name, description]) => [
    `.hermes/skills/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\nThe steps of ${name}.\n`,
  ]);
  writeFiles(project, files);
  writeFiles(home, {
    ...Object.fromEntries(skillFiles),
    [PLUGIN_CONFIG]: config,
    ".hermes/config.yaml": settings,
    ".hermes/.update_check": { ts: Date.now() / 1000, behind: 0, rev: null, ver: "0.19.0" },
  });
  const start = (cwd, program, ...args) => {
    const running = promisify(execFile)(program, args, { cwd, env });
    running.child.stdin.end();
    onTestFinished(() => void running.child.kill());
    return running;
  };
  const cli = join(inject("installedPackage"), "dist/cli.js");
  await start(home, process.execPath, cli, "init", "--no-tui", "--host", "hermes");

  let sessionId = "";
  async function run(prompt, { resume = false } = {}) {
    const args = ["chat", "--quiet", "--query", prompt, ...(resume ? ["--resume", sessionId] : [])];
    const { stderr } = await start(project, "hermes", ...args);
    sessionId = /session_id: (\S+)/.exec(stderr)?.[1];
    return stderr;
  }
  return { home, project, model, run };
}

/** A note is a field of a result's JSON. */
const withNotesDecoded = (text) =>
  text.replace(/"jev_note": ("(?:[^"\\]|\\.)*")/, (_, note) => `${JSON.parse(note)}\n`);

/** With or without the plugin, a resumed session's results lack the tool's name. */
const withoutToolName = (text) => text.replace(/^(\{"role":"tool",)"name":"\w+",/, "$1");

contract({
  hasTranscript: false,
  async start(setting) {
    const agent = scriptedAgent({ ...(await hermes(setting)), tools });
    return {
      ...agent,
      requests: () => agent.requests().map((texts) => texts.map(withNotesDecoded).map(withoutToolName)),
    };
  },
});

const SECRET = "launch-code-4471";
const config = { mode: "advise", provider: { selected: "local" }, display: { startup: false } };
const presets = [{ name: "guarded", folderPermissions: [{ path: "src/private", access: "denied" }] }];
const OPEN = { "src/private/a": `key = ${SECRET}\n`, "src/open.txt": "key = OPEN_TEXT\n" };
const GUARDED = { ...OPEN, ".contexty/permissions.json": { presets } };

/** Has the plugin's process note its id, and start only while the file `on` is there. */
function killSwitch(home) {
  const launch = ".hermes/plugins/jev/launch.json";
  const { command } = JSON.parse(readFileSync(join(home, launch), "utf8"));
  const script = 'test -e "$HOME/on" && echo $$ > "$HOME/pid" && exec "$@"';
  writeFiles(home, { on: "", [launch]: { command: ["sh", "-c", script, "sh", ...command] } });
  return ({ forGood }) => {
    if (forGood) rmSync(join(home, "on"));
    process.kill(Number(readFileSync(join(home, "pid"), "utf8")), "SIGKILL");
  };
}

/** A turn that the model gives only after `act`. */
const after = (model, turn, act, reply) => ({ calls: [reply], until: model.received(turn).then(act) });

test("with a preset, a killed process comes back, and while it cannot, a denied read is still denied", async () => {
  const { home, model, run } = await hermes({ files: GUARDED, skills: {}, config });
  const kill = killSwitch(home);
  model.script(
    after(model, 1, () => kill({ forGood: false }), tools.read("src/private/a")),
    tools.read("src/open.txt"),
    after(model, 3, () => kill({ forGood: true }), tools.read("src/private/a")),
    "Seen.",
    tools.shell("cat src/private/a"),
    "Seen again.",
  );
  await run("Look around");
  await run("Look again", { resume: true });
  const unchecked = expect.stringContaining("could not check your presets");
  expect(resultsIn(model.requests.at(-1))).toEqual([
    expect.stringContaining("denies src/private"),
    expect.stringContaining("OPEN_TEXT"),
    unchecked,
    unchecked,
  ]);
  expect(JSON.stringify(model.requests)).not.toContain(SECRET);
});

test("without rules, a dead process costs only one warning", async () => {
  const { home, model, run } = await hermes({ files: OPEN, skills: {}, config });
  const kill = killSwitch(home);
  model.script(
    after(model, 1, () => kill({ forGood: true }), tools.read("src/open.txt")),
    "Seen.",
  );
  expect((await run("Look around")).match(/^Jev.*/gm)).toEqual([expect.stringContaining("missed an event")]);
  expect(resultsIn(model.requests.at(-1))).toEqual([expect.stringContaining("OPEN_TEXT")]);
});

test("a preset holds in a search, after a cd, in a script and in a subagent", async () => {
  const { project, model, run } = await hermes({ files: GUARDED, skills: {}, config });
  const code = 'from hermes_tools import read_file\nprint(read_file("pri" + "vate/a"))';
  model.script(
    call("search_files", { pattern: "key" }),
    tools.shell("cd src"),
    [tools.read("private/a"), tools.shell("cat private/a")],
    call("execute_code", { code }),
    call("delegate_task", { goal: "Look around" }),
    // The subagent runs in the background, so it and its parent get the same turns, in step.
    ...Array(2).fill({ calls: [tools.read(join(project, "src/private/a"))], until: model.received(7) }),
    ...Array(2).fill({ text: "Seen.", until: model.received(9) }),
  );
  await run("Look around");
  const denied = expect.stringContaining("denies src/private");
  const [search, , ...reads] = resultsIn(model.requests[4]);
  expect(search).toContain("OPEN_TEXT");
  expect(reads).toEqual([denied, denied, denied]);
  const subagents = model.requests.slice(7, 9).filter((request) => resultsIn(request).length === 1);
  expect(subagents.map(resultsIn)).toEqual([[denied]]);
  expect(JSON.stringify(model.requests)).not.toContain(SECRET);
});

test("the jev_layer toolset routes, and keeps its cases in Hermes's home", async () => {
  const { home, model, run } = await hermes({ files: OPEN, skills: {}, config });
  const example = readFileSync(join(inject("installedPackage"), "examples/route-request.json"), "utf8");
  model.script(call("jev_route", JSON.parse(example)), "Routed.");
  await run("Route this");
  expect(toolsIn(model.requests[0]).filter((name) => /^jev_(route|supervise)$|_event$/.test(name))).toHaveLength(2);
  expect(JSON.parse(resultsIn(model.requests[1])[0])).toMatchObject({ status: "selected", selected: "repo_search" });
  const cases = readFileSync(join(home, ".hermes/jev-layer/replay/cases.jsonl"), "utf8");
  expect(JSON.parse(cases)).toMatchObject({ record_type: "routing_case", harness: "hermes" });
});
