import type { RunEvent } from "../evidence/events.ts";
import type { Note } from "../transcript/edits.ts";
import type { Harness } from "./harness.ts";
import type { Session } from "./session.ts";

type Given = Pick<Harness, "place" | "env" | "catalogue"> & { warn(message: string): void };

/** A harness with no agent and no user, for playing events to a `Session`. It saves nothing. */
export function playbackHarness({ warn, ...given }: Given): Harness {
  return {
    ...given,
    name: "a replay",
    sessionId: "replay",
    isReplay: true,
    rewritesResults: false,
    store: { history: () => [], append() {} },
    ui: { tell: (_level, lines) => warn(lines.join(" ")), card() {}, greet() {} },
    isProjectTrusted: () => false,
    isIdle: () => true,
    model: () => undefined,
  };
}

/** Tells the session of a past event, as an adapter did when it happened. */
export function play(session: Session, event: RunEvent): Promise<void> {
  if (event.type === "turn" || event.type === "reply") return session.turnEnded(event);
  if (event.type !== "prompt") return session.observe(event);
  // Whether it opened a run shows in the events before it.
  return session.prompt({ text: event.request.text, request: event.request, opensRun: false });
}

/** The note for the request that follows the events played so far. */
export function nextNote(session: Session, signal?: AbortSignal): Promise<Note | undefined> {
  return session.beforeRequest({ anchor: "", isNew: true, signal });
}
