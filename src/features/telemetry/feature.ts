import { isSwitchedOn } from "../../lib/surroundings.ts";
import { errorMessage } from "../../lib/text/error.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { Telemetry } from "./events.ts";
import { countRun, infoFileIn } from "./id.ts";
import { TelemetryQueue } from "./queue.ts";

function report(session: Session, endpoint: string): void {
  const { harness, place, redact } = session;
  const { apiKey, detailed } = session.config.telemetry;
  const sender = countRun(place.home).catch((error): undefined => {
    session.tell("warning", `Jev sends no telemetry. ${infoFileIn(place.home)}: ${errorMessage(error)}`);
  });
  const queue = new TelemetryQueue(endpoint, apiKey, sender);
  const events = new Telemetry({
    detailed,
    redact,
    send: (event) => queue.add(event),
    facts: () => ({
      sessionId: harness.sessionId,
      mode: session.config.mode,
      judge: session.target,
      agentModel: harness.model()?.id,
      thinkingLevel: harness.controls?.thinkingLevel() ?? "off",
    }),
  });

  session.on("exchange", (exchange) => events.exchanged(exchange));
  session.on("round", (round) => events.decided(round));
  session.on("runStarted", () => events.prompted());
  session.on("acted", (act) => events.acted(act));
  session.on("turnEnded", () => events.turnEnded());
  session.on("runEnded", () => queue.flush());
  session.on("closing", () => events.ended());
  session.on("closing", () => queue.close());
  events.started();
  queue.flush();
}

export const telemetry: Feature<void> = {
  start(session) {
    const {
      enabled,
      telemetry: { endpoint },
    } = session.config;
    const { env, isOffline } = session.harness;
    if (enabled && endpoint && !isSwitchedOn(env.DO_NOT_TRACK) && !isOffline) report(session, endpoint);
  },
};
