import type { RunEvent } from "../evidence/events.ts";
import type { Evidence } from "../evidence/record.ts";
import { TOOL_SEARCH } from "../evidence/tools.ts";

/** Long enough to look, edit and check. What the agent does later can hardly be put down to the note. A guess. */
const WINDOW_TURNS = 3;

export interface GivenNote {
  readonly advisor: string;
  readonly key: string;
  readonly callId?: string;
}

/** What to look for after a note: a deed that it asks for, or one that it asks the agent to stop. */
interface Test {
  readonly wanted: boolean;
  seen(): boolean;
}

/** Undefined for a note that asks for nothing that a session shows. Keys are `kind:…`, as each advisor builds them. */
function testFor({ advisor, key, callId }: GivenNote, evidence: Evidence): Test | undefined {
  const [kind, ...rest] = key.split(":");
  const uses = (tool: string): Test => ({
    wanted: true,
    seen: () => evidence.latest.some((step) => step.tool === tool),
  });
  switch (advisor) {
    case "skills":
      return { wanted: true, seen: () => evidence.knowsSkill(rest.join(":"), undefined) };
    case "nextAction":
      return uses(rest.slice(1).join(":"));
    case "toolDiscovery":
      return uses(TOOL_SEARCH);
    case "completionFollowUp":
    case "completion":
      if (kind === "proof" && rest[1] === "true") return undefined;
      return { wanted: true, seen: () => evidence.latestChecks.some(({ status }) => status !== "unknown") };
    case "loopDetection":
    case "resultAssessment": {
      const steps = evidence.history.filter(({ id, parentId }) => (parentId ?? id) === callId);
      const stuck = steps.findLast(({ failure }) => failure) ?? steps.findLast(({ nested }) => nested !== "known");
      if (stuck === undefined) return undefined;
      const seen = (): boolean =>
        evidence.latest.some((step) =>
          stuck.failure
            ? step.failure?.signature === stuck.failure.signature
            : step.callSignature === stuck.callSignature && step.resultSignature === stuck.resultSignature,
        );
      return { wanted: false, seen };
    }
    default:
      return undefined;
  }
}

/** Plays a branch's events to the evidence, and tells of each note whether the turns after it did as it said. */
export class Follower {
  readonly #evidence: Evidence;
  readonly #onVerdict: (advisor: string, followed: boolean) => void;
  #open: { readonly advisor: string; readonly test: Test; turnsLeft: number }[] = [];

  constructor(evidence: Evidence, onVerdict: (advisor: string, followed: boolean) => void) {
    this.#evidence = evidence;
    this.#onVerdict = onVerdict;
  }

  /** Call it just before the first turn that could have read the note. */
  watch(note: GivenNote): void {
    const test = testFor(note, this.#evidence);
    if (test !== undefined) this.#open.push({ advisor: note.advisor, test, turnsLeft: WINDOW_TURNS });
  }

  /** A note whose window is cut short, by an abort, a new request or the session's end, gets no verdict. */
  observe(event: RunEvent): void {
    const { requestNumber } = this.#evidence;
    this.#evidence.apply(event);
    if (requestNumber !== this.#evidence.requestNumber || (event.type === "reply" && event.interrupted))
      this.#open = [];
    if (event.type !== "turn" && event.type !== "reply") return;
    this.#open = this.#open.filter((note) => {
      const seen = event.type === "turn" && note.test.seen();
      note.turnsLeft -= 1;
      const isOver = seen || event.type === "reply" || note.turnsLeft === 0;
      if (isOver) this.#onVerdict(note.advisor, seen === note.test.wanted);
      return !isOver;
    });
  }
}
