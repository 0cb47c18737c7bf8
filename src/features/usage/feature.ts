import { USAGE_ENTRY, usageLine, usageSchema } from "../../judge/spend.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { Meter } from "./meter.ts";

/** Saves what the judge cost: at the end of a turn, or at once when an answer comes after the run. */
export const usage: Feature<Session> = {
  start(session) {
    const meter = new Meter({
      ...session.config.decisions,
      codeSearch: session.config.experimentalCodeSearch,
      architectureReview: true,
    });
    let isRunning = false;
    let turnsEnded = 0;
    const save = (): void => {
      const entry = meter.take(Math.max(0, turnsEnded - 1));
      if (entry !== undefined) session.showCard(USAGE_ENTRY, entry);
    };

    meter.follow(session.branch());
    session.on("jev:reset", () => meter.follow(session.branch()));
    session.on("jev:waited", (wait) => meter.addWait(wait));
    session.on("jev:exchange", (exchange) => {
      meter.addExchange(exchange);
      if (!isRunning) save();
    });
    // A prompt's questions go out before `agent_start`.
    session.on("before_agent_start", ({ preview }) => {
      isRunning ||= !preview;
    });
    session.on("agent_start", () => {
      isRunning = true;
      turnsEnded = 0;
    });
    session.on("turn_end", () => {
      turnsEnded += 1;
      save();
    });
    session.on("agent_end", () => {
      isRunning = false;
      save();
    });
    session.on("session_shutdown", save);
    return session;
  },
  looks: {
    [USAGE_ENTRY](data, session) {
      const entry = session?.config.display.usage === false ? undefined : usageSchema.safeParse(data).data;
      return entry && { tone: "dim", heading: usageLine(entry), routine: true };
    },
  },
};
