import type { Command } from "commander";
import { audit } from "../../features/audit/audit.ts";
import { latestSession } from "../../features/audit/latest.ts";
import { isNote } from "../../features/audit/report.ts";
import { type Tone, timeline } from "../../features/audit/timeline.ts";
import { piArchive } from "../pi/sessions/archive.ts";
import { painter, printJson } from "./output.ts";
import { here } from "./surroundings.ts";

const paint = painter<Tone>({ heading: "bold", place: "dim", card: "yellow" });

interface Flags {
  readonly json?: boolean;
  readonly judge?: boolean;
}

export function addAuditCommand(program: Command): void {
  program
    .command("audit")
    .description("show what Jev would have said in a saved session")
    .argument("[session]", "a session's .jsonl file (default: this project's latest)")
    .option("--json", "print the notes, checks and cards as JSON")
    .option("--judge", "ask the configured judge; without this, nothing is sent")
    .action(printAudit);
}

async function printAudit(file: string | undefined, { json, judge = false }: Flags): Promise<void> {
  const around = here();
  const archive = piArchive();
  const session = await (file === undefined ? latestSession(archive, around) : archive.open(file));
  // No host is here to ask. What a cloned project could abuse still needs `jev trust`.
  const report = await audit(session, {
    ...around,
    archive,
    projectTrusted: true,
    useJudge: judge,
    warn: console.error,
  });
  if (json) {
    const { said, checks, requests, turns } = report;
    const cards = said.filter((item) => !isNote(item));
    printJson({ notes: said.filter(isNote), checks, cards, requests, turns });
    return;
  }
  console.log(timeline(report, { name: session.path ?? "", paint }).join("\n"));
}
