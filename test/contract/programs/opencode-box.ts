// A real OpenCode of either version, in a scratch HOME, with the packed plugin and a scripted model.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { expect, inject, onTestFinished } from "vitest";
import { openCodeInstaller } from "../../../src/adapters/opencode/install/installer.ts";
import { PLUGIN_CONFIG, writeFiles } from "../../support/sandbox.ts";
import { call, ScriptedModel } from "../../support/scripted-model.ts";
import type { Setting } from "../driver.ts";

/** This model signs its thinking, and the scripted one refuses what the provider would. */
const MODEL = "claude-opus-5-5";
const PASSWORD = "made-up";

export function toolsOf(version: 1 | 2) {
  const path = version === 1 ? "filePath" : "path";
  return {
    shell: (command) => call(version === 1 ? "bash" : "shell", { command }),
    read: (file) => call("read", { [path]: file }),
    write: (file, content) => call("write", { [path]: file, content }),
    delegate: (prompt) =>
      version === 1
        ? call("task", { description: "Look", prompt, subagent_type: "general" })
        : call("subagent", { description: "Look", prompt, agent: "general" }),
  };
}

export async function openCode(version: 1 | 2, { files, skills = {}, config }: Partial<Setting>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "jev-opencode-")));
  const [home, project] = [join(root, "home"), join(root, "project")];
  const model = new ScriptedModel();
  const options = { baseURL: await model.listen(), apiKey: "made-up" };
  const provider = {
    m: { npm: "@ai-sdk/anthropic", options, models: { [MODEL]: { limit: { context: 200_000, output: 8000 } } } },
  };
  const skillFiles = Object.entries(skills).map(([name, description]) => [
    `.config/opencode/skills/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: ${description}\n---\nSteps.\n`,
  ]);
  writeFiles(project, files);
  writeFiles(home, {
    ...Object.fromEntries(skillFiles),
    [PLUGIN_CONFIG]: config,
    ".config/opencode/opencode.json": { model: `m/${MODEL}`, enabled_providers: ["m"], share: "disabled", provider },
  });
  const env = {
    PATH: [inject("programFolders")[`opencode${version}`], process.env.PATH].join(delimiter),
    HOME: home,
    DO_NOT_TRACK: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_SERVER_PASSWORD: PASSWORD,
    npm_config_offline: "true",
    // Its notice would make the first run of a check differ from the rest.
    npm_config_update_notifier: "false",
  };
  await openCodeInstaller.hosts[0].install(inject("installedPackage"), { cwd: project, home, env });

  let stop = async () => undefined;
  let sessionId: string;
  /** What reached the user, in order. */
  const shown: string[] = [];
  onTestFinished(async () => {
    await stop();
    model.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    expect(model.refusals).toEqual([]);
  });

  function hear({ type, properties, data }): void {
    if (type === "tui.toast.show") shown.push(properties.message);
    if (type === "message.part.updated" && properties.part.ignored) shown.push(properties.part.text);
    if (type === "rpc.jev.notice") shown.push(data.text);
  }

  /** Starts the server that a terminal talks to, and goes on with the session if there is one. */
  async function serve() {
    const args = ["serve", "--hostname", "127.0.0.1", "--port", "0"];
    const child = spawn("opencode", args, { cwd: project, env, stdio: ["ignore", "pipe", "inherit"] });
    const exited = once(child, "exit");
    stop = async () => {
      child.kill();
      await exited;
    };
    let url: string;
    for await (const line of createInterface(child.stdout)) {
      url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
      if (url) break;
    }
    const base = version === 1 ? url : `${url}/api`;
    const headers = { authorization: `Basic ${btoa(`opencode:${PASSWORD}`)}`, "content-type": "application/json" };
    const send = (path, body?) =>
      fetch(base + path, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) });
    const post = async (path, body = {}) => {
      const response = await send(path, body);
      const text = await response.text();
      expect(response.ok, text).toBe(true);
      return text && JSON.parse(text);
    };
    createInterface(Readable.fromWeb((await send("/event")).body as never))
      .on("line", (line) => line.startsWith("data:") && hear(JSON.parse(line.slice("data:".length))))
      .on("error", () => undefined);
    if (sessionId === undefined) {
      const created = await post("/session");
      sessionId = (created.data ?? created).id;
    }
    const session = `/session/${sessionId}`;
    const settle = (path, body) => post(session + path, body).then(() => post(`/experimental${session}/wait`));
    const first = {
      prompt: (text) => post(`${session}/message`, { parts: [{ type: "text", text }] }),
      // A command that a plugin answers ends in an error there.
      command: (command, typed) => send(`${session}/command`, { command, arguments: typed }),
      compact: () => post(`${session}/summarize`, { providerID: "m", modelID: MODEL }),
    };
    const second = {
      prompt: (text) => settle("/prompt", { text }),
      command: (name, text) => post(`${session}/command`, { name, text }),
      compact: () => settle("/compact", {}),
    };
    return { ...(version === 1 ? first : second), session, send, post, stop };
  }

  /** One prompt in a process of its own. Gives what the user was shown. */
  async function run(prompt: string, { resume }): Promise<string> {
    if (version === 1) {
      const running = promisify(execFile)("opencode", ["run", "--format", "json", ...(resume ? ["--continue"] : [])], {
        cwd: project,
        env,
      });
      stop = async () => void running.child.kill();
      running.child.stdin.end(prompt);
      return (await running).stderr;
    }
    // Version 2's `run` shows nothing of a plugin's, so we listen as its terminal does.
    const server = await serve();
    await server.prompt(prompt);
    await server.stop();
    return shown.splice(0).join("\n");
  }

  return { home, project, env, model, shown, serve, run };
}
