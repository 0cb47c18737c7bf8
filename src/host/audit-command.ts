import { homedir } from "node:os";
import { type AuditedSession, audit } from "../audit/audit.ts";
import { timeline } from "../audit/timeline.ts";
import { holdsPrompt, openSession, toolOf } from "../session/file.ts";
import { openLatestSession, type Surroundings, typedPath } from "../session/find.ts";
import type { HostContext } from "./api.ts";

/** A host shows the audit as one message; this is a screen or two of it. */
const SHOWN_ITEMS = 20;
/** A host's file completion writes `@path`, with quotes round a path that has spaces. */
const FILE_ARGUMENT = /^@?(["']?)(.*)\1$/s;

async function choose(
  context: HostContext,
  argument: string,
  around: Surroundings,
): Promise<AuditedSession & { path?: string }> {
  if (argument !== "") return openSession(typedPath(argument.replace(FILE_ARGUMENT, "$2"), around));
  const entries = [...context.sessionManager.getBranch()];
  const tools = new Set(entries.flatMap((entry) => toolOf(entry) ?? []));
  const current = { cwd: context.cwd, branch: () => entries, tools };
  return (await holdsPrompt(current.branch)) ? current : openLatestSession(around);
}

/** `/jev audit`. Resolves to the lines to show. */
export async function auditCommand(context: HostContext, argument: string): Promise<readonly string[]> {
  if (argument.startsWith("--")) return ['Use /jev audit [file]. Its options need "jev audit" in a terminal.'];
  const around = { cwd: context.cwd, home: homedir(), env: process.env };
  const session = await choose(context, argument, around);
  const warnings: string[] = [];
  const report = await audit(session, {
    ...around,
    projectTrusted: context.isProjectTrusted?.() ?? false,
    useJudge: false,
    warn: (message) => warnings.push(message),
  });
  return [...timeline(report, { name: session.path ?? "this session", latest: SHOWN_ITEMS }), ...warnings];
}
