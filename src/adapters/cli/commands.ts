import type { CommandLoader } from "./program.ts";

/** By heading, in the order of the help. */
const GROUPS: Readonly<Record<string, Readonly<Record<string, CommandLoader>>>> = {
  "Start here:": {
    init: async () => (await import("./init.ts")).addInitCommand,
    audit: async () => (await import("./audit.ts")).addAuditCommand,
  },
  "In a project:": {
    report: async () => (await import("./report.ts")).addReportCommand,
    search: async () => (await import("./search.ts")).addSearchCommand,
    log: async () => (await import("./log.ts")).addLogCommand,
    permissions: async () => (await import("./permissions.ts")).addPermissionsCommand,
    ban: async () => (await import("./ban.ts")).addBanCommand,
  },
  "Your setup:": {
    doctor: async () => (await import("./doctor.ts")).addDoctorCommand,
    trust: async () => (await import("./trust.ts")).addTrustCommand,
    remove: async () => (await import("./remove.ts")).addRemoveCommand,
  },
  "MCP and routing:": {
    add: async () => (await import("./add.ts")).addAddCommand,
    install: async () => (await import("./install.ts")).addInstallCommand,
    mcp: async () => (await import("./mcp.ts")).addMcpCommand,
    cli: async () => (await import("./route.ts")).addRouteCommand,
    replay: async () => (await import("./replay.ts")).addReplayCommand,
  },
};

/** The command that the first word names, so that no other is loaded. For any other word, all of them. */
export function commandsFor(word: string | undefined): CommandLoader[] {
  const all = Object.entries(GROUPS).flatMap(([heading, commands]) =>
    Object.entries(commands).map(([name, load]) => ({ name, load: under(heading, load) })),
  );
  const typed = all.find(({ name }) => name === word);
  return typed
    ? [typed.load]
    : [...all.map(({ load }) => load), async () => (await import("./session-words.ts")).addSessionWords];
}

function under(heading: string, load: CommandLoader): CommandLoader {
  return async () => {
    const add = await load();
    return (program) => add(program.commandsGroup(heading));
  };
}
