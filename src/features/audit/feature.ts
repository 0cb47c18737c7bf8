import { homedir } from "node:os";
import type { HostContext } from "../../adapters/pi/api.ts";
import { toolOf } from "../../adapters/pi/entries.ts";
import { holdsPrompt, openSession } from "../../adapters/pi/sessions/file.ts";
import { openLatestSession } from "../../adapters/pi/sessions/find.ts";
import { resolvePath } from "../../lib/paths/resolve.ts";
import { unquoted } from "../../lib/paths/typed.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import type { Feature } from "../../runtime/feature.ts";
import { type AuditedSession, audit as auditSession } from "./audit.ts";
import { timeline } from "./timeline.ts";

/** A host shows the audit as one message; this is a screen or two of it. */
const SHOWN_ITEMS = 20;

async function choose(
  context: HostContext,
  argument: string,
  around: Surroundings,
): Promise<AuditedSession & { path?: string }> {
  if (argument !== "") return openSession(resolvePath(unquoted(argument), around));
  const entries = [...context.sessionManager.getBranch()];
  const tools = new Set(entries.flatMap((entry) => toolOf(entry) ?? []));
  const current = { cwd: context.cwd, branch: () => entries, tools };
  return (await holdsPrompt(current.branch)) ? current : openLatestSession(around);
}

async function auditCommand(context: HostContext, argument: string): Promise<readonly string[]> {
  if (argument.startsWith("--")) return ['Use /jev audit [file]. Its options need "jev audit" in a terminal.'];
  const around = { cwd: context.cwd, home: homedir(), env: process.env };
  const session = await choose(context, argument, around);
  const warnings: string[] = [];
  const report = await auditSession(session, {
    ...around,
    projectTrusted: context.isProjectTrusted?.() ?? false,
    useJudge: false,
    warn: (message) => warnings.push(message),
  });
  return [...timeline(report, { name: session.path ?? "this session", latest: SHOWN_ITEMS }), ...warnings];
}

export const audit: Feature<void> = {
  start() {},
  commands: {
    "jev audit": {
      about: "what Jev would have said in this session, or in a saved one",
      run: (_state, argument, context) => auditCommand(context, argument),
    },
  },
};
