import type { CommandLoader } from "./program.ts";

/** In the order of the help. */
const COMMANDS: Readonly<Record<string, CommandLoader>> = {
  install: async () => (await import("./install.ts")).addInstallCommand,
  init: async () => (await import("./init.ts")).addInitCommand,
  add: async () => (await import("./add.ts")).addAddCommand,
  remove: async () => (await import("./remove.ts")).addRemoveCommand,
  doctor: async () => (await import("./doctor.ts")).addDoctorCommand,
  mcp: async () => (await import("./mcp.ts")).addMcpCommand,
  cli: async () => (await import("./route.ts")).addRouteCommand,
  replay: async () => (await import("./replay.ts")).addReplayCommand,
  audit: async () => (await import("./audit.ts")).addAuditCommand,
  report: async () => (await import("./report.ts")).addReportCommand,
  search: async () => (await import("./search.ts")).addSearchCommand,
  tls: async () => (await import("./tls.ts")).addTlsCommand,
  acpm: async () => (await import("./acpm.ts")).addAcpmCommand,
  trust: async () => (await import("./trust.ts")).addTrustCommand,
};

/** The command that the first word names, so that no other is loaded. All of them if it names none. */
export function commandsFor(word: string | undefined): CommandLoader[] {
  const typed = Object.entries(COMMANDS).find(([name]) => name === word);
  return typed ? [typed[1]] : Object.values(COMMANDS);
}
