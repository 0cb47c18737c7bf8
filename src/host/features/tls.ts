import type { Feature } from "../feature.ts";
import { shortenArrivals } from "../logs/shorten.ts";
import { cardSchema, runShowingProgress, TLS_ENTRY } from "../logs/tls-command.ts";
import type { Session } from "../session.ts";

interface State {
  readonly session: Session;
  running?: { readonly cancel: AbortController; readonly done: Promise<void> } | undefined;
}

/** `/tls`, and the shortening of long shell results. */
export const tls: Feature<State> = {
  start(session) {
    const state: State = { session };
    session.on("session_shutdown", async () => {
      state.running?.cancel.abort();
      await state.running?.done;
    });
    if (session.config.tls.enabled && session.config.tls.shortenResults) shortenArrivals(session);
    return state;
  },
  commands: {
    tls: {
      about: "Run a command and show its status and key lines",
      async run(state, command, context) {
        const { session } = state;
        if (!session.config.tls.enabled) throw new Error('/tls is off. Set "tls.enabled" to true, then reload.');
        if (command === "") throw new Error("Give a command, as in /tls npm test.");
        if (state.running) throw new Error("/tls is still running a command. /tls cancel stops it.");
        const cancel = new AbortController();
        const done = runShowingProgress(session, command, context, cancel);
        state.running = { cancel, done };
        await done.finally(() => (state.running = undefined));
        return [];
      },
    },
    "tls cancel": {
      about: "Stop the running command and all that it started",
      run({ running }) {
        running?.cancel.abort();
        return running ? [] : ["/tls is running no command."];
      },
    },
  },
  looks: {
    [TLS_ENTRY](data) {
      const card = cardSchema.safeParse(data).data;
      return (
        card && { tone: card.status === "Success" ? "dim" : "warning", heading: card.heading, details: card.details }
      );
    },
  },
};
