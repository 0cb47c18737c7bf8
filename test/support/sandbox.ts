import { mkdirSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CHECKOUT, host, hostFiles } from "./host.ts";
import { HostProcess, type HostRecord } from "./host-process.ts";
import { entriesIn, RpcSession } from "./rpc-session.ts";
import { scratchEnv } from "./scratch-env.ts";
import { type Reply, ScriptedModel } from "./scripted-model.ts";

/** Text is written as it is, and an object as JSON. */
export type Content = string | object;

export interface SandboxOptions {
  replies?: Reply[];
  /** The project's files, by relative path. */
  files?: Record<string, Content>;
  /** The user's skills: name to description. */
  skills?: Record<string, string>;
  /** `~/.omo/jev-plugin.jsonc`. Left out, the plugin creates it as on a first run. */
  config?: Content;
  /** The project's `.omo/jev-plugin.jsonc`. */
  projectConfig?: Content;
  /** The package folder to load; this checkout by default. `false` gives the bare host. */
  plugin?: string | false;
  /** The source text of other extensions, loaded after the plugin. */
  extensions?: string[];
  /** The host's own settings. */
  settings?: object;
  /** Added to an environment that inherits nothing but PATH. */
  env?: NodeJS.ProcessEnv;
  modelId?: string;
  /** With this the model speaks Anthropic's Messages, and enforces signed thinking. */
  api?: "anthropic-messages";
  /** Entries of the host's models.json. With these no `--model` is passed, so `settings` names the default. */
  models?: object[];
}

interface StartOptions {
  /** Continues the latest session. */
  resume?: boolean;
  /** Starts the host as after the plugin's removal. */
  bare?: boolean;
  /** More arguments for the host, such as `--approve`. */
  args?: string[];
}

interface RunResult {
  exitCode: number | null;
  /** The text of the agent's last message. */
  answer: string;
  events: HostRecord[];
  stderr: string;
}

export const PLUGIN_CONFIG = ".omo/jev-plugin.jsonc";

/** A scratch HOME and project, with a scripted model to run the real host against. */
export class Sandbox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "jev-")));
  readonly home = join(this.root, "home");
  readonly project = join(this.root, "project");
  readonly model = new ScriptedModel();
  readonly env: NodeJS.ProcessEnv;
  readonly #sessions = join(this.root, "sessions");
  readonly #args: string[] = [];
  readonly #pluginArgs: string[] = [];
  readonly #processes: HostProcess[] = [];

  private constructor(env: NodeJS.ProcessEnv | undefined) {
    this.env = {
      ...scratchEnv(this.home),
      PI_OFFLINE: "1",
      PI_TELEMETRY: "0",
      DO_NOT_TRACK: "1",
      npm_config_update_notifier: "false",
      // Shared, or every test would compile the host afresh.
      BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(CHECKOUT, "node_modules/.cache/bun"),
      NODE_COMPILE_CACHE: join(CHECKOUT, "node_modules/.cache/node"),
      ...env,
    };
  }

  static async create(options: SandboxOptions = {}): Promise<Sandbox> {
    const { plugin = CHECKOUT, modelId = "scripted", skills = {}, extensions = [], settings = {} } = options;
    const box = new Sandbox(options.env);
    box.model.script(...(options.replies ?? []));
    const models = options.models ?? [{ id: modelId, reasoning: true }];
    writeFiles(box.home, {
      ...hostFiles(await box.model.listen(), models, settings, options.api),
      [PLUGIN_CONFIG]: options.config,
    });
    writeFiles(box.project, { ...options.files, [PLUGIN_CONFIG]: options.projectConfig });
    for (const [name, description] of Object.entries(skills)) {
      const skill = `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\nThe steps of ${name}.\n`;
      writeFiles(box.home, { [`.${host.name}/agent/skills/${name}/SKILL.md`]: skill });
    }
    if (!options.models) box.#args.push("--model", `mock/${modelId}`);
    box.#args.push("--session-dir", box.#sessions);
    if (plugin) box.#pluginArgs.push("-e", plugin);
    // Where there is no such folder, Bun downloads what an extension imports, in place of the host's own copy.
    if (extensions.length > 0) mkdirSync(join(box.root, "node_modules"));
    for (const [index, source] of extensions.entries()) {
      // A host loads a compiler for TypeScript, which only an extension that imports from the host needs.
      const name = `extension-${index}.${/^import /m.test(source) ? "ts" : "mjs"}`;
      writeFiles(box.root, { [name]: source });
      box.#args.push("-e", join(box.root, name));
    }
    return box;
  }

  /** Runs prompts to the end in JSON print mode, where there is no UI. */
  async run(prompts: string | string[], options: StartOptions = {}): Promise<RunResult> {
    const process = this.#start(["--mode", "json", "-p", ...[prompts].flat()], options);
    const exitCode = await process.finish();
    return { exitCode, answer: lastAnswer(process.events), events: process.events, stderr: process.stderr };
  }

  /** Starts the host in RPC mode, and resolves once its session has started. */
  async open(options: StartOptions = {}): Promise<RpcSession> {
    const session = new RpcSession(this.#start(["--mode", "rpc"], options));
    await session.send("get_state");
    return session;
  }

  /** The path of the newest saved session. */
  sessionFile(): string {
    const names = readdirSync(this.#sessions).filter((name) => name.endsWith(".jsonl"));
    const newest = names.sort().at(-1);
    if (!newest) throw new Error("The host has saved no session.");
    return join(this.#sessions, newest);
  }

  /** The entries of the newest saved session. */
  entries(): HostRecord[] {
    return entriesIn(this.sessionFile());
  }

  /** The data of the plugin's entries of one type, in the newest saved session. */
  saved(type: string): unknown[] {
    return this.entries().flatMap(({ customType, data }) => (customType === type ? [data] : []));
  }

  async close(): Promise<void> {
    await Promise.all(this.#processes.map((process) => process.kill()));
    this.model.close();
    // Unlike `rmSync`, each retry looks again: omp's helpers may still be writing.
    await rm(this.root, { recursive: true, force: true, maxRetries: 3 });
  }

  #start(mode: string[], { resume, bare, args = [] }: StartOptions): HostProcess {
    const allArgs = [
      ...(bare ? [] : this.#pluginArgs),
      ...this.#args,
      ...(resume ? ["--continue"] : []),
      ...args,
      ...mode,
    ];
    const process = new HostProcess(allArgs, this.project, this.env);
    this.#processes.push(process);
    return process;
  }
}

export function writeFiles(folder: string, files: Record<string, Content | undefined>): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
}

function lastAnswer(events: HostRecord[]): string {
  const message = events.findLast(({ type }) => type === "turn_end")?.message as { content: { text?: string }[] };
  return message?.content.map(({ text }) => text ?? "").join("") ?? "";
}
