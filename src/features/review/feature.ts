import { join } from "node:path";
import * as z from "zod";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { registerTool } from "../../runtime/tools.ts";
import { findingLines, REVIEW_ENTRY, reviewSchema, warrantsRevert } from "./findings.ts";
import { type ReviewMode, setMode, statusLines } from "./mode.ts";
import { REVERT_ENTRY, Reverter, revertCardSchema } from "./revert.ts";
import { reportOn } from "./reviewers.ts";
import { RevertStore } from "./store.ts";
import { ReplyWatcher } from "./watcher.ts";

interface State {
  readonly session: Session;
  readonly watcher: ReplyWatcher;
  readonly reverter: Reverter;
  /** Aborts when the session ends. */
  readonly signal: AbortSignal;
  isMoving: boolean;
}

/** Architecture review, in every mode. It starts after every other guard, so that a blocked call costs no copy. */
export const review: Feature<State, "askModel"> = {
  needs: ["askModel"],
  async start(session) {
    const ended = new AbortController();
    const { signal } = ended;
    const archive = join(session.place.home, ".omo", "jev-plugin-reverted");
    const store = new RevertStore(session.cacheFolder("revert"), archive, session.harness.sessionId);
    const watcher = new ReplyWatcher(session, store, signal);
    const state = { session, watcher, reverter: new Reverter(session, store), signal, isMoving: false };
    session.on("closing", () => ended.abort());
    if (session.harness.subagent) return state;
    watcher.subscribe();
    store.sweep().catch((error: unknown) => session.reportError(error));
    if (session.config.aasm.mode === "passive") return state;
    offerTool(state);
    if ((await store.last())?.finished === false) {
      session.tell(
        "warning",
        "A revert was cut short. /jev review revert finishes it, and /jev review undo takes it back.",
      );
    }
    return state;
  },
  commands: {
    review: {
      group: "work",
      about: "have your prompts reviewed for design faults",
      otherNames: ["aasm"],
      run: ({ session }) => statusLines(session),
    },
    "review status": {
      about: "show whether prompts are reviewed",
      otherNames: ["agent-status"],
      run: ({ session }) => statusLines(session),
    },
    "review on": {
      about: "review each prompt's architecture",
      otherNames: ["aasm active", "agent-active"],
      run: (state) => switchTo(state, "active"),
    },
    "review off": {
      about: "stop reviewing prompts",
      otherNames: ["aasm passive", "agent-passive"],
      run: (state) => switchTo(state, "passive"),
    },
    "review report": {
      takes: "[N]",
      about: "report the anti-patterns in this project's last N (20) prompts",
      otherNames: ["aasm review", "aasm-review", "agent-review"],
      run: report,
    },
    "review keep": {
      about: "keep the reply that the review objected to",
      run({ watcher }) {
        watcher.keep();
        return [watcher.flagged ? "Kept the reply." : "No reply is in question."];
      },
    },
    "review revert": {
      about: "take back the reply that the review objected to, and its edits",
      run: (state) => whileIdle(state, () => revert(state)),
    },
    "review undo": {
      about: "undo the last revert",
      run: (state) => whileIdle(state, () => state.reverter.undo()),
    },
  },
  looks: {
    [REVIEW_ENTRY](data) {
      const { quote, findings = [] } = reviewSchema.safeParse(data).data ?? {};
      if (findings.length === 0) return undefined;
      const tone = findings.some(warrantsRevert) ? "warning" : "dim";
      return { tone, heading: `Architecture review of "${quote}"`, details: findings.flatMap(findingLines) };
    },
    [REVERT_ENTRY](data) {
      const card = revertCardSchema.safeParse(data).data;
      return card && { tone: "dim", ...card };
    },
  },
};

function report({ session, signal }: State, argument: string): Promise<readonly string[]> {
  if (!/^\d*$/.test(argument)) throw new Error("Give a number of prompts from 5 to 100, as in /jev review report 30.");
  session.tell("info", "Reviewing this project's recent prompts…");
  return reportOn(session, argument === "" ? undefined : Number(argument), signal);
}

async function switchTo({ session, watcher }: State, mode: ReviewMode): Promise<string[]> {
  if (mode === "passive") await watcher.release();
  return setMode(session, mode);
}

async function revert({ watcher, reverter }: State): Promise<void> {
  const reply = watcher.flagged;
  if (reply) {
    await reverter.plan(reply.journal, reply.prompt.anchor);
    await watcher.release(reply);
  }
  await reverter.finish();
}

async function whileIdle(state: State, move: () => Promise<void>): Promise<string[]> {
  if (!state.session.harness.isIdle())
    throw new Error("The agent is still working. Wait for it, or press Esc, and try again.");
  if (state.isMoving) throw new Error("Files are still being restored.");
  state.isMoving = true;
  await move().finally(() => (state.isMoving = false));
  return [];
}

function offerTool(state: State): void {
  const { session } = state;
  registerTool(session, {
    name: "aasm",
    label: "Architecture review",
    description:
      "When the user asks: show or switch the architecture review of their prompts, or report its recurring findings.",
    input: z.object({
      mode: z.enum(["status", "review", "active", "passive"]).default("status"),
      limit: z.number().int().optional().describe("Prompts to review, 5 to 100"),
    }),
    async run({ mode, limit }, { signal }) {
      if (mode === "review") return (await reportOn(session, limit, signal)).join("\n");
      if (mode === "status" || mode === session.config.aasm.mode) return statusLines(session).join("\n");
      const word = mode === "active" ? "on" : "off";
      const isAllowed = await session.harness.ui.confirm?.(
        `Turn the architecture review ${word}?`,
        "The agent asks for this.",
      );
      if (!isAllowed) throw new Error(`The user has not agreed. They can type /jev review ${word}.`);
      return (await switchTo(state, mode)).join("\n");
    },
  });
}
