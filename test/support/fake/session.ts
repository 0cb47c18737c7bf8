import { FEATURES } from "../../../src/features/registry.ts";
import type { Session } from "../../../src/runtime/session.ts";
import { readSettings } from "../../../src/runtime/settings.ts";
import { startSession } from "../../../src/runtime/start.ts";
import { viewOf } from "../../../src/transcript/view.ts";
import { harnessOf, type Installation, Setup } from "./harness.ts";
import { FAKE_FORMAT, onTheWire, SessionLog } from "./log.ts";
import { Run, type Said } from "./run.ts";
import { Screen } from "./screen.ts";

/** A person at the fake's keyboard. The methods are named as in rpc-session.ts. */
export class FakeSession extends Screen {
  readonly #given: Installation;
  readonly #isWatched: boolean;
  #log: SessionLog;
  #setup: Setup;
  #session: Session | undefined;
  #running: { run: Run; done: Promise<void> } | undefined;

  /** Call `reload` to start it. */
  constructor(given: Installation, log: SessionLog, isWatched: boolean) {
    super();
    this.#given = given;
    this.#log = log;
    this.#isWatched = isWatched;
  }

  /** Resolves when the run has ended. To steer or abort it, keep the promise and await it afterwards. */
  async prompt(typed: string): Promise<void> {
    await this.#enter(typed);
    await this.#running?.done;
  }

  /** Types a slash command, or an answer to the plugin's question, and resolves to the notifications that it showed. */
  async command(line: string): Promise<string[]> {
    const from = this.notifications.length;
    await this.#enter(line);
    return this.notifications.slice(from).map(({ message }) => message);
  }

  steer(text: string): void {
    this.#send({ from: "person", text });
  }

  async abort(): Promise<void> {
    this.#running?.run.abort();
    await this.#running?.done;
  }

  /** Picks a model and a thinking level, as the user would. */
  async choose(model: string, level: string): Promise<void> {
    this.#setup.setModel(model);
    await this.#session.notice("modelChosen", undefined);
    this.#setup.level = level;
    await this.#session.notice("levelChosen", level);
  }

  /** Puts a summary in place of all but the last message. */
  async compact(): Promise<void> {
    await this.#session.notice("summarising", undefined);
    const messages = this.#log.messages();
    const view = viewOf(FAKE_FORMAT, this.#session.edits.active)(messages.slice(0, -1));
    const text = await this.#given.model.sideReply({ model: this.#setup.model.id, messages: view.map(onTheWire) });
    this.#log.add({ from: "compaction", text, firstKeptId: messages.at(-1).id });
    await this.#session.notice("compacted", undefined);
  }

  /** Goes on in a new session that holds everything before the last prompt. */
  fork(): Promise<void> {
    const { branch } = this.#log;
    return this.newSession(
      branch.slice(
        0,
        branch.findLastIndex(({ from }) => from === "person"),
      ),
    );
  }

  async newSession(rows: SessionLog["rows"] = []): Promise<void> {
    await this.quit();
    this.#log = SessionLog.create(this.#given.sessions);
    for (const row of rows) this.#log.add(row);
    await this.reload();
  }

  /** Starts the plugin afresh, and resolves to the notifications that it showed. */
  async reload(): Promise<Screen["notifications"]> {
    await this.quit();
    const from = this.notifications.length;
    this.#setup = new Setup(this.#given);
    const harness = harnessOf(this.#given, this.#log, this.#setup, this.userInterface(this.#isWatched), {
      isIdle: () => this.#running === undefined,
      sendToAgent: (_type, text) => this.#send({ from: "plugin", text }),
      runCommand: (line) => void this.#enter(line),
      reload: async () => void (await this.reload()),
      rewind: async (id) => {
        const row = this.#log.rows.find((each) => each.id === id);
        if (!row) return false;
        this.#log.moveTo(row.from === "person" ? row.parent : id);
        this.#session.branchChanged();
        return true;
      },
    });
    this.#session = await startSession(harness, await readSettings(harness, { maintain: true }), FEATURES);
    return this.notifications.slice(from);
  }

  async quit(): Promise<void> {
    await this.abort();
    if (this.#session?.closed === false) await this.#session.close();
  }

  async #enter(typed: string): Promise<void> {
    const [, name, rest] = /^\/(\S+)\s*(.*)$/s.exec(typed) ?? [];
    if (name) await this.#session.command(name, rest);
    else if (this.#running || !this.#session.takesAnswer?.(typed)) this.#send({ from: "person", text: typed });
  }

  #send(said: Said): void {
    if (this.#running) return void this.#running.run.queue.push(said);
    const session = this.#session;
    const progress = (text: string) => void this.progress.push(text);
    const run = new Run({ ...this.#given, session, log: this.#log, setup: this.#setup, progress });
    // A tick later, so that the session is no longer idle when it hears of the prompt.
    const done = Promise.resolve()
      .then(() => run.play(said))
      .finally(() => (this.#running = undefined))
      .then(() => session.notice("idle", undefined));
    this.#running = { run, done };
  }
}
