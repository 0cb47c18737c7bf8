import { projectReadFilter } from "../../features/permissions/project.ts";
import { logError } from "../../lib/debug/log.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import type { Dialect } from "./dialect.ts";
import { factsOf } from "./facts.ts";
import { LiveSession } from "./live-session.ts";
import { OpenSessions } from "./open-sessions.ts";
import { callIn, type Payload, readPayload } from "./payload.ts";
import { blocking, gate, noting, type Reply } from "./reply.ts";
import { savedSoFar } from "./saved-so-far.ts";
import { commandIn, withAlternatives } from "./slash-commands.ts";

/** Translates the hooks' events for the sessions of one harness, and their answers back. It decides nothing. */
export class HookBridge {
  readonly #dialect: Dialect;
  readonly #around: Surroundings;
  readonly #sessions = new OpenSessions<LiveSession>();
  #latest: LiveSession | undefined;
  /** The harness's id for the latest run. A prompt that shares it was typed in mid-run. */
  #runId: string | undefined;
  #isSubagent: Promise<boolean> | undefined;
  #hasWarned = false;

  constructor(dialect: Dialect, around: Surroundings) {
    this.#dialect = dialect;
    this.#around = around;
  }

  /** The session of the latest event. A call to one of our tools follows its own `PreToolUse`. */
  get latest(): LiveSession | undefined {
    return this.#latest;
  }

  /** Never rejects. If we fail here, rules still hold, since the guard command checks each call too. */
  async answer(given: unknown): Promise<Reply> {
    try {
      const payload = readPayload(given);
      if (payload === undefined) return {};
      this.#isSubagent ??= this.#dialect.isSubagent?.(payload);
      // It has its parent's session id, and must not write in that journal.
      if (await this.#isSubagent) return {};
      const live = await this.#sessions.get(payload.session_id, () => this.#open(payload));
      this.#latest = live;
      const reply = await this.#handle(live, payload);
      // The user would not see what is said within a subagent.
      const lines = payload.agent_id ? [] : await this.#linesToShow(live);
      return lines.length > 0 ? { ...reply, systemMessage: lines.join("\n") } : reply;
    } catch (error) {
      logError("a hook", error);
      if (this.#hasWarned) return {};
      this.#hasWarned = true;
      return { systemMessage: "Jev skipped a step after an internal error. Set JEV_DEBUG=1 to log the cause." };
    }
  }

  /** What code search may show. The guard applies a preset that was added in mid-session, so this does too. */
  async readFilter(): Promise<(path: string) => boolean> {
    const session = this.#latest?.session;
    if (session === undefined) throw new Error("Code search works only in a main session whose hooks are running.");
    const { cwd, home } = session.place;
    const projectAllows = await projectReadFilter(cwd, session.loaded, home);
    return (path) => session.mayRead(path) && projectAllows(path);
  }

  close(): Promise<void> {
    return this.#sessions.closeAll();
  }

  async #linesToShow(live: LiveSession): Promise<readonly string[]> {
    return withAlternatives(await live.flush(), this.#dialect.name);
  }

  async #open(payload: Payload): Promise<LiveSession> {
    const dialect = this.#dialect;
    const facts = await factsOf(dialect, payload.session_id, this.#around);
    const problems: unknown[] = [];
    const without = (error: unknown): never[] => {
      problems.push(error);
      return [];
    };
    const [messages, skills] = await Promise.all([
      savedSoFar(dialect, payload).catch(without),
      dialect.installedSkills({ ...this.#around, cwd: facts.place.cwd }).catch(without),
    ]);
    const live = await LiveSession.open({
      ...facts,
      journal: dialect.command,
      messages,
      catalogue: { skills, tools: [] },
    });
    for (const problem of problems) live.session.warnOnce(oneLine(errorMessage(problem)));
    return live;
  }

  async #handle(live: LiveSession, payload: Payload): Promise<Reply> {
    const dialect = this.#dialect;
    const event = payload.hook_event_name;
    switch (event) {
      case "UserPromptSubmit":
        return payload.agent_id ? {} : this.#prompted(live, payload);
      case "PreToolUse":
        await dialect.catchUp?.(live, payload);
        return gate(live, { call: callIn(payload, live.harness.place), parentId: payload.agent_id }, dialect);
      case "Stop":
        if (payload.agent_id) return {};
        await dialect.catchUp?.(live, payload);
        return blocking(await live.stop(payload.last_assistant_message ?? ""));
      default:
        if (!(await dialect.takeResults(live, payload))) return {};
        await live.endTurn();
        return noting(event, await live.note());
    }
  }

  async #prompted(live: LiveSession, { prompt: text = "", prompt_id, turn_id = prompt_id }: Payload): Promise<Reply> {
    const command = commandIn(text);
    if (command !== undefined) {
      await live.session.command("jev", command);
      return blocking((await this.#linesToShow(live)).join("\n") || "Jev has nothing to show.");
    }
    const { request, job } = this.#dialect.readPrompt(text);
    const isMidRun =
      live.harness.isRunning && (request === undefined || (turn_id !== undefined && turn_id === this.#runId));
    this.#runId = turn_id;
    if (job) await live.jobEnded(job);
    return noting("UserPromptSubmit", await live.prompt({ text, request, opensRun: !isMidRun }));
  }
}
