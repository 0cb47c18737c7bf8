import type { Feature } from "../../runtime/feature.ts";
import { HandOver, SEND_COMMAND } from "./hand-over.ts";
import { shortenNewResults } from "./new-results.ts";
import { CommandRunner, logCardSchema, TLS_ENTRY } from "./runner.ts";
import { runAndExplain } from "./tls-command.ts";

/** `/jev log`, and the shortening of long shell results. */
export const tls: Feature<{ readonly runner: CommandRunner; readonly handOver: HandOver }> = {
  start(session) {
    const { enabled, shortenResults } = session.config.tls;
    if (enabled && shortenResults && session.harness.transcript) shortenNewResults(session);
    return { runner: new CommandRunner(session, "jev log"), handOver: new HandOver(session, "log") };
  },
  commands: {
    log: {
      group: "work",
      takes: "COMMAND",
      about: "run a command, and show only its key lines",
      otherNames: ["tls"],
      async run({ runner, handOver }, command) {
        if (!runner.session.config.tls.enabled)
          throw new Error('/jev log is off. Set "tls.enabled" to true, then reload.');
        if (command === "") throw new Error("Give a command, as in /jev log npm test.");
        handOver.forget();
        const failure = await runner.run((task) => runAndExplain(task, command));
        const lead = "The user ran a command with /jev log, and it failed.";
        if (failure) await handOver.offer({ title: "The command failed", lead, reports: [failure] });
        return [];
      },
    },
    "log send": SEND_COMMAND,
    "log cancel": { about: "stop the running command and all that it started", run: ({ runner }) => runner.cancel() },
  },
  looks: {
    [TLS_ENTRY](data) {
      const card = logCardSchema.safeParse(data).data;
      return (
        card && { tone: card.status === "Success" ? "dim" : "warning", heading: card.heading, details: card.details }
      );
    },
  },
};
