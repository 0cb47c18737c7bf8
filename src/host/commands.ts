import { errorMessage } from "../files/read.ts";
import type { Host, HostContext } from "./api.ts";
import { auditCommand } from "./audit-command.ts";
import { tell } from "./screen.ts";
import type { Session } from "./session.ts";
import { trustCommand } from "./trust-command.ts";

interface Subcommand {
  readonly about: string;
  /** The words that may follow it, for completion. */
  readonly choices?: readonly string[];
  /** Resolves to the lines to show. */
  run(session: Session, context: HostContext, argument: string): Promise<readonly string[]>;
}

const SUBCOMMANDS: ReadonlyMap<string, Subcommand> = new Map<string, Subcommand>([
  ["status", { about: "the settings in force", run: async (session) => session.status() }],
  [
    "audit",
    {
      about: "what Jev would have said in this session, or in a saved one",
      run: (_session, context, argument) => auditCommand(context, argument),
    },
  ],
  [
    "trust",
    {
      about: "review and allow this project's settings",
      choices: ["revoke"],
      run: (_session, context, argument) => trustCommand(context, argument),
    },
  ],
]);

const JEV_DESCRIPTION = "Jev: status, explanations and settings";
export const COMMAND_DESCRIPTIONS: readonly string[] = [JEV_DESCRIPTION];

function complete(prefix: string): { value: string; label: string; description?: string }[] | null {
  const typed = prefix.trimStart();
  const items = [...SUBCOMMANDS].flatMap(([name, { about, choices = [] }]) =>
    typed.startsWith(`${name} `)
      ? choices.map((choice) => ({ value: `${name} ${choice}`, label: choice }))
      : [{ value: name, label: name, description: about }],
  );
  const matching = items.filter(({ value }) => value.startsWith(typed));
  return matching.length > 0 ? matching : null;
}

export function registerCommands(host: Host, currentSession: () => Session | undefined): void {
  host.registerCommand("jev", {
    description: JEV_DESCRIPTION,
    getArgumentCompletions: complete,
    async handler(args, context) {
      const [, name = "", argument = ""] = /^(\S*)\s*(.*)$/s.exec(args.trim()) ?? [];
      const subcommand = SUBCOMMANDS.get(name || "status");
      const session = currentSession();
      if (session === undefined) return tell(context, "warning", "Jev is not running; see its message at startup.");
      if (subcommand === undefined) {
        return tell(context, "warning", `Unknown /jev command. Use one of: ${[...SUBCOMMANDS.keys()].join(", ")}.`);
      }
      try {
        tell(context, "info", ...(await subcommand.run(session, context, argument)));
      } catch (error) {
        tell(context, "warning", errorMessage(error));
      }
    },
  });
}
