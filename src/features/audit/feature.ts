import { resolvePath } from "../../lib/paths/resolve.ts";
import { unquoted } from "../../lib/paths/typed.ts";
import type { SavedSession } from "../../runtime/archive.ts";
import type { Feature, SessionWith } from "../../runtime/feature.ts";
import { audit as auditSession } from "./audit.ts";
import { holdsPrompt, latestSession } from "./latest.ts";
import { timeline } from "./timeline.ts";

/** A host shows the audit as one message; this is a screen or two of it. */
const SHOWN_ITEMS = 20;

async function choose({ harness }: SessionWith<"archive">, typed: string): Promise<SavedSession> {
  const { archive, place, env } = harness;
  if (typed !== "") return archive.open(resolvePath(unquoted(typed), place));
  const items = [...harness.store.history()];
  const tools = new Set(items.flatMap((item) => (item.kind === "result" ? item.call.tool : [])));
  const current = { ...place, history: () => items, tools };
  return (await holdsPrompt(current)) ? current : latestSession(archive, { ...place, env });
}

async function auditCommand(session: SessionWith<"archive">, argument: string): Promise<readonly string[]> {
  if (argument.startsWith("--")) return ['Use /jev audit [file]. Its options need "jev audit" in a terminal.'];
  const { harness } = session;
  const audited = await choose(session, argument);
  const warnings: string[] = [];
  const report = await auditSession(audited, {
    ...harness.place,
    env: harness.env,
    archive: harness.archive,
    projectTrusted: harness.isProjectTrusted(),
    useJudge: false,
    warn: (message) => warnings.push(message),
  });
  return [...timeline(report, { name: audited.path ?? "this session", latest: SHOWN_ITEMS }), ...warnings];
}

export const audit: Feature<SessionWith<"archive">, "archive"> = {
  needs: ["archive"],
  start: (session) => session,
  commands: {
    audit: { group: "record", takes: "[FILE]", about: "show what Jev would have said in a session", run: auditCommand },
  },
};
