import { isOffline, isSwitchedOn } from "../../adapters/pi/environment.ts";
import { errorMessage } from "../../lib/text/error.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { Telemetry } from "./events.ts";
import { countRun, infoFileIn } from "./id.ts";
import { TelemetryQueue } from "./queue.ts";

function report(session: Session, endpoint: string): void {
  const { host, context, place, redact } = session;
  const { apiKey, detailed } = session.config.telemetry;
  const sender = countRun(place.home).catch((error): undefined => {
    session.tell("warning", `Jev sends no telemetry. ${infoFileIn(place.home)}: ${errorMessage(error)}`);
  });
  const queue = new TelemetryQueue(endpoint, apiKey, sender);
  // Read once: omp has moved on to the next session by the time that this one closes.
  const sessionId = context.sessionManager.getSessionId();
  const events = new Telemetry({
    detailed,
    redact,
    send: (event) => queue.add(event),
    facts: () => ({
      sessionId,
      mode: session.config.mode,
      judge: session.target,
      agentModel: context.model?.id,
      thinkingLevel: host.getThinkingLevel(),
    }),
  });

  session.on("jev:exchange", (exchange) => events.exchanged(exchange));
  session.on("jev:round", (round) => events.decided(round));
  session.on("agent_start", () => events.prompted());
  session.on("jev:acted", (act) => events.acted(act));
  session.on("turn_end", () => events.turnEnded());
  session.on("agent_end", () => queue.flush());
  session.on("session_shutdown", () => events.ended());
  session.on("session_shutdown", () => queue.close());
  events.started();
  queue.flush();
}

export const telemetry: Feature<void> = {
  start(session) {
    const {
      enabled,
      telemetry: { endpoint },
    } = session.config;
    const { env } = process;
    if (enabled && endpoint && !isSwitchedOn(env.DO_NOT_TRACK) && !isOffline(env)) report(session, endpoint);
  },
};
