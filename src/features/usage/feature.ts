import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { USAGE_ENTRY, usageLine, usageSchema } from "./entry.ts";
import { Meter } from "./meter.ts";

/** Saves what the judge cost: at the end of a turn, or at once when an answer comes after the run. */
export const usage: Feature<Session> = {
  start(session) {
    const meter = new Meter(() => ({
      ...session.config.decisions,
      codeSearch: session.config.experimentalCodeSearch,
      architectureReview: true,
    }));
    let isRunning = false;
    let turnsEnded = 0;
    const save = (): void => {
      const entry = meter.take(Math.max(0, turnsEnded - 1));
      if (entry !== undefined) session.save(USAGE_ENTRY, entry);
    };

    meter.resumeFrom(session.history());
    session.on("reset", () => meter.resumeFrom(session.history()));
    session.on("waited", (wait) => meter.addWait(wait));
    session.on("exchange", (exchange) => {
      meter.addExchange(exchange);
      if (!isRunning) save();
    });
    // A prompt's questions go out before the run has started.
    session.on("prompt", () => {
      isRunning = true;
    });
    session.on("runStarted", () => {
      isRunning = true;
      turnsEnded = 0;
    });
    session.on("turnEnded", () => {
      turnsEnded += 1;
      save();
    });
    session.on("runEnded", () => {
      isRunning = false;
      save();
    });
    session.on("closing", save);
    return session;
  },
  looks: {
    [USAGE_ENTRY](data, session) {
      const entry = session?.config.display.usage === false ? undefined : usageSchema.safeParse(data).data;
      return entry && { tone: "dim", heading: usageLine(entry), routine: true };
    },
  },
};
