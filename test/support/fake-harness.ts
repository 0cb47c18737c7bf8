/**
 * Tests through a `Harness` in this process, which knows nothing of pi. Its agent follows a script, with real tools,
 * in a scratch project and HOME. It runs the source, so it needs no build.
 *
 *   const box = fake({
 *     skills: { "pdf-forms": "Fill in PDF forms" },
 *     config: { mode: "advise", provider: { selected: "local" } },
 *     replies: [shell("ls"), [read("a"), read("b")], "Done.", "Welcome."],
 *   });
 *
 *   const { answer, shown } = await box.run("Fill in this PDF form"); // nobody is watching
 *   expect(newNotes(box.model.requests)).toEqual([[expect.stringContaining("pdf-forms")], [], []]);
 *
 *   const session = await box.open({ resume: true }); // with a user
 *   await session.prompt("Thanks");
 *   expect(await session.command("/jev why")).toEqual([expect.stringContaining("skills")]);
 *
 * Requests are read with requests.ts. For what only a real host can show, see real-host.ts.
 */
import { mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, onTestFinished } from "vitest";
import { audit } from "../../src/features/audit/audit.ts";
import { type AuditNote, isNote, type Report } from "../../src/features/audit/report.ts";
import type { HarnessOptions, Installation } from "./fake/harness.ts";
import { archiveOf, type Row, SessionLog, sessionsIn } from "./fake/log.ts";
import { FakeSession } from "./fake/session.ts";
import { FAKE_VOCABULARY, shell, write } from "./fake/tools.ts";
import { PLUGIN_CONFIG, type SandboxOptions, writeFiles } from "./sandbox.ts";
import { loopOf } from "./scenario.ts";
import { scratchEnv } from "./scratch-env.ts";
import { Script } from "./scripted-model.ts";

export { read, replace, script, shell, write } from "./fake/tools.ts";

/** scenario.ts's `edit` and `LOOP`, with the fake's tools. */
export const edit = (text: string) => write("total.js", `// ${text}\n`);
export const LOOP = loopOf(edit, shell);

type FakeOptions = HarnessOptions &
  Pick<SandboxOptions, "replies" | "files" | "skills" | "config" | "projectConfig" | "env">;

interface StartOptions extends HarnessOptions {
  /** Continues the latest session. */
  resume?: boolean;
}

class FakeSandbox {
  readonly root = mkdtempSync(join(inject("runFolder"), "fake-"));
  readonly home = join(this.root, "home");
  readonly project = join(this.root, "project");
  readonly model = new Script();
  /** It inherits nothing but PATH. Each session gets a copy. */
  readonly env: NodeJS.ProcessEnv;
  readonly #installation: Installation;
  readonly #opened: FakeSession[] = [];

  constructor({ replies = [], files, skills = {}, config, projectConfig, env, ...options }: FakeOptions) {
    const { PATH } = inject("hostEnv") ?? process.env;
    this.env = { ...scratchEnv(this.home), PATH, DO_NOT_TRACK: "1", npm_config_update_notifier: "false", ...env };
    this.model.script(...replies);
    writeFiles(this.home, { [PLUGIN_CONFIG]: config });
    writeFiles(this.project, { ...files, [PLUGIN_CONFIG]: projectConfig });
    this.#installation = {
      ...options,
      place: { cwd: this.project, home: this.home, vocabulary: FAKE_VOCABULARY },
      env: this.env,
      model: this.model,
      sessions: join(this.root, "sessions"),
      skills: Object.entries(skills).map(([name, description]) => {
        const path = this.skillFile(name);
        writeFiles(join(path, ".."), { "SKILL.md": `The steps of ${name}.\n` });
        return { name, description, path, body: () => readFileSync(path, "utf8") };
      }),
    };
    mkdirSync(this.#installation.sessions);
  }

  skillFile(name: string): string {
    return join(this.home, "skills", name, "SKILL.md");
  }

  /** Runs prompts to the end with nobody watching. Gives the agent's last words, and all that the plugin showed. */
  async run(prompts: string | string[], options: StartOptions = {}): Promise<{ answer: string; shown: string }> {
    const session = await this.#start(options, false);
    for (const prompt of [prompts].flat()) await session.prompt(prompt);
    await session.quit();
    return { answer: this.rows().findLast(({ from }) => from === "agent")?.text ?? "", shown: session.shown() };
  }

  open(options: StartOptions = {}): Promise<FakeSession> {
    return this.#start(options, true);
  }

  /** The newest session, as its file holds it. */
  log(): SessionLog {
    return new SessionLog(sessionsIn(this.#installation.sessions)[0]);
  }

  rows(): Row[] {
    return this.log().rows;
  }

  /** The data of the plugin's entries in the newest session: those of one type, or all. */
  saved(type?: string): unknown[] {
    return this.rows().flatMap((row) => (row.from === "entry" && row.type === (type ?? row.type) ? [row.data] : []));
  }

  /** What `jev audit` makes of the newest session. */
  async audit(): Promise<{ notes: AuditNote[]; cards: Report["said"] }> {
    const { sessions, place, env, skills } = this.#installation;
    const { path } = this.log();
    const archive = archiveOf(sessions, path, place.cwd, skills);
    const options = { ...place, env, archive, projectTrusted: true, useJudge: false, warn: expect.unreachable };
    const { said } = await audit(await archive.open(path), options);
    return { notes: said.filter(isNote), cards: said.filter((each) => !isNote(each)) };
  }

  async close(): Promise<void> {
    await Promise.all(this.#opened.map((session) => session.quit()));
    // The plugin survives its own faults, so a test might not notice one.
    expect(this.#opened.map((session) => session.shown()).join("\n")).not.toContain("internal error");
  }

  async #start({ resume, ...options }: StartOptions, isWatched: boolean): Promise<FakeSession> {
    const log = resume ? this.log() : SessionLog.create(this.#installation.sessions);
    const session = new FakeSession({ ...this.#installation, ...options }, log, isWatched);
    this.#opened.push(session);
    await session.reload();
    return session;
  }
}

/** A scratch HOME and project, whose sessions end with the current test. Not for `test.concurrent`. */
export function fake(options: FakeOptions = {}): FakeSandbox {
  const box = new FakeSandbox(options);
  onTestFinished(() => box.close());
  return box;
}
