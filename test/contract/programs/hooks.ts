// What the drivers of Claude Code and Codex share.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { runProgram } from "../../../src/lib/child-process.ts";
import { commitAll } from "../../support/git-project.ts";
import { resultsIn, toolsIn } from "../../support/requests.ts";
import { PLUGIN_CONFIG, writeFiles } from "../../support/sandbox.ts";
import { FILES } from "../../support/scenario.ts";
import { type Reply, ScriptedModel } from "../../support/scripted-model.ts";
import type { Setting } from "../driver.ts";
import { scriptedAgent } from "../scripted.ts";
import { contract } from "../suite.ts";

export interface Program {
  name: "claude" | "codex";
  /** Points it at the model, and gives the variables that it needs. */
  configure(box: { home: string; project: string; url: string }): Record<string, string>;
  tools(project: string): Parameters<typeof scriptedAgent>[0]["tools"];
  /** The script of a run whose subagent makes this one call. */
  delegating(call: Reply, model: ScriptedModel): Reply[];
  search(query: string): Reply[];
  /** Runs it to its end, and gives what the user was shown. */
  run(box: Box, prompt: string, resume: boolean): Promise<string>;
}

export type Box = Awaited<ReturnType<typeof installed>>;

const CONFIG = { mode: "advise", provider: { selected: "local" }, display: { startup: false } };
const SECRET = "launch-code-4471";
export const GUARDED = {
  ".contexty/permissions.json": {
    presets: [{ name: "guarded", folderPermissions: [{ path: "private", access: "denied" }] }],
  },
  "private/a": SECRET,
  "open.txt": "OPEN_TEXT",
};

/** A scratch HOME and project, where `jev init` has registered the packed plugin with the program. */
export async function installed(program: Program, { files = {}, skills = {}, config = CONFIG }: Partial<Setting> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "jev-")));
  const [home, project] = [join(root, "it's home"), join(root, "project")];
  const model = new ScriptedModel();
  onTestFinished(() => {
    model.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });
  mkdirSync(project);
  writeFiles(project, files);
  writeFiles(home, { [PLUGIN_CONFIG]: config });
  for (const [name, description] of Object.entries(skills)) {
    const skill = `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\nThe steps of ${name}.\n`;
    writeFiles(home, { [`.${program.name}/skills/${name}/SKILL.md`]: skill });
  }
  const PATH = [inject("programFolders")[program.name], process.env.PATH].join(delimiter);
  const env = {
    PATH,
    HOME: home,
    npm_config_update_notifier: "false",
    ...program.configure({ home, project, url: await model.listen() }),
  };
  const exec = (...words: string[]) => runProgram(words, { cwd: project, env, limitMs: 200_000 });
  const jev = (...args: string[]) => exec(process.execPath, join(inject("installedPackage"), "dist/cli.js"), ...args);
  const init = await jev("init", "--host", program.name);
  expect(init.stdout + init.stderr).toContain(`${program.name} now loads`);
  return { home, project, env, model, exec, jev };
}

/** A shell line that kills this run's own server, and waits until it has gone. */
const KILL_SERVER = 'pid=$(cat "$HOME/server.pid"); kill -9 $pid; while kill -0 $pid 2>/dev/null; do sleep 0.1; done';

/** Node, but a server says its process id, and with `once` it cannot be started again. */
function watchServer(box: Box, { once }: { once: boolean }) {
  const preload = `if (process.argv[1].endsWith("hook-server.js"))
    require("fs").writeFileSync(process.env.HOME + "/server.pid", String(process.pid), { flag: "${once ? "wx" : "w"}" });`;
  writeFiles(box.home, { "watch.cjs": preload });
  for (const entry of readdirSync(box.home, { recursive: true, encoding: "utf8" }).filter((path) =>
    /(claude|codex)\/mcp\.json$/.test(path),
  )) {
    const file = JSON.parse(readFileSync(join(box.home, entry), "utf8"));
    file.mcpServers.jev.args.unshift("--require", join(box.home, "watch.cjs"));
    writeFiles(box.home, { [entry]: file });
  }
}

export function hooksContract(program: Program): void {
  const { name } = program;
  const play = async (box: Box, prompt: string, replies: Reply[]) => {
    box.model.script(...replies);
    return program.run(box, prompt, false);
  };
  const everything = (box: Box) => JSON.stringify(box.model.requests);

  contract({
    hasTranscript: false,
    async start(setting) {
      const box = await installed(program, setting);
      const run = (prompt, { resume }) => program.run(box, prompt, resume);
      return scriptedAgent({ project: box.project, model: box.model, tools: program.tools(box.project), run });
    },
  });

  test("with our server dead, a denied read is still denied, and an open one runs", async () => {
    const box = await installed(program, { files: { ...GUARDED } });
    const { read, shell } = program.tools(box.project);
    watchServer(box, { once: true });
    writeFiles(box.project, { "kill.sh": `${KILL_SERVER}; echo KILLED` });
    await play(box, "Look around", [shell("sh kill.sh"), read("private/a"), read("open.txt"), "Seen."]);
    expect(resultsIn(box.model.requests.at(-1)).join()).toMatch(/KILLED.*denies private.*OPEN_TEXT/s);
    expect(everything(box)).not.toContain(SECRET);
  });

  test.runIf(name === "claude")(
    "a server that is killed in mid-run is rebuilt, and still counts the failures",
    async () => {
      const box = await installed(program, { files: { ...FILES, "kill.sh": KILL_SERVER } });
      const { write, shell } = program.tools(box.project);
      const attempt = (text) => [write("total.js", `// ${text}\n`), shell("npm test")];
      watchServer(box, { once: false });
      await play(box, "Mend the total", [
        ...attempt("a"),
        ...attempt("b"),
        shell("sh kill.sh"),
        ...attempt("c"),
        "No luck.",
      ]);
      expect(everything(box)).toMatch(/\[jev\] [^"]*failed 3 times/);
    },
  );

  test("a ban holds for a subagent", async () => {
    const box = await installed(program, {
      files: { ".contexty/bans.json": { bans: ["keys.txt"] }, "keys.txt": SECRET },
    });
    await play(box, "Look around", program.delegating(program.tools(box.project).read("keys.txt"), box.model));
    const subagents = box.model.requests
      .map((one) => JSON.stringify(one))
      .filter((one) => !one.includes("Look around"));
    expect(subagents.join()).toContain("which the user banned");
    expect(everything(box)).not.toContain(SECRET);
  });

  test("a call that needs the user's yes does not run with nobody there", async () => {
    const box = await installed(program, { files: GUARDED });
    await play(box, "Tidy up", [program.tools(box.project).shell("rm .contexty/permissions.json"), "Could not."]);
    expect(resultsIn(box.model.requests.at(-1)).join()).toContain("holds the user's settings");
    expect(readdirSync(join(box.project, ".contexty"))).toContain("permissions.json");
  });

  test("in act, an edit with no check draws one follow-up", async () => {
    const config = { ...CONFIG, mode: "act", decisions: { completionFollowUp: true } };
    const box = await installed(program, { files: FILES, config });
    commitAll(box.project);
    const { write, shell } = program.tools(box.project);
    await play(box, "Mend the total", [
      shell("npm test"),
      write("total.js", "// fixed\n"),
      "Done. All tests pass.",
      "I did not run them.",
    ]);
    expect(box.model.requests.map((request) => JSON.stringify(request.messages).includes("[jev] "))).toEqual([
      false,
      false,
      false,
      true,
    ]);
  });

  test("`jev status` is answered with no request", async () => {
    const box = await installed(program);
    expect(await play(box, "jev status", [])).toContain("Jev: mode advise");
    expect(box.model.requests).toEqual([]);
  });

  test("code search finds open code and leaves out banned code, and the hooks' tool is not offered", async () => {
    const code = (name) => `export function ${name}() {\n  // retry the upload after a delay\n}\n`;
    const files = {
      "open.js": code("retryUpload"),
      "keys.js": code("retryHidden"),
      ".contexty/bans.json": { bans: ["keys.js"] },
    };
    const box = await installed(program, { files, config: { ...CONFIG, experimentalCodeSearch: true } });
    commitAll(box.project);
    await play(box, "Find the retry", [...program.search("retry the upload"), "Found."]);
    expect(resultsIn(box.model.requests.at(-1)).join()).toContain("retryUpload");
    expect(everything(box)).not.toMatch(/retryHidden|Takes an event/);
    expect(toolsIn(box.model.requests[0]).join()).not.toContain("hook");
  });

  test("a second init changes nothing, doctor finds a missing hook, and remove takes it all out", async () => {
    const box = await installed(program);
    const ours = () =>
      readdirSync(box.home, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith("hooks.json"));
    const settings = () =>
      readFileSync(join(box.home, name === "claude" ? ".claude/settings.json" : ".codex/config.toml"), "utf8");
    const before = settings();
    expect((await box.jev("init", "--host", name)).stdout).toContain("already loads");
    expect(settings()).toBe(before);

    for (const path of ours()) rmSync(join(box.home, path));
    expect((await box.jev("doctor")).stdout).toMatch(/missing, changed or out of date/);
    await box.jev("init", "--host", name, "--replace");
    expect((await box.jev("doctor")).stdout).not.toMatch(/missing, changed or out of date/);

    expect((await box.jev("remove", name)).stdout).toContain("no longer loads");
    expect(settings()).not.toMatch(/omo-jev-plugin|plugins|marketplaces/i);
    expect(readdirSync(join(box.home, ".omo"))).not.toContain("jev-plugin-hooks");
  });
}
