import { type Command, Option } from "commander";
import { auditAll } from "../../features/audit/all-sessions.ts";
import { audit } from "../../features/audit/audit.ts";
import { findingsList } from "../../features/audit/findings.ts";
import { latestSession, noSessionError } from "../../features/audit/latest.ts";
import { isNote } from "../../features/audit/report.ts";
import { type Tone, timeline } from "../../features/audit/timeline.ts";
import { everyArchive } from "./archive.ts";
import { painter, printJson } from "./output.ts";
import { here } from "./surroundings.ts";

const paint = painter<Tone>({ heading: "bold", place: "dim", card: "yellow" });

interface Flags {
  readonly all?: boolean;
  readonly json?: boolean;
  readonly judge?: boolean;
}

export function addAuditCommand(program: Command): void {
  program
    .command("audit")
    .description("show what Jev would have said in a saved session")
    .argument("[session]", "a session's file, from any harness (default: this project's latest)")
    .addOption(
      new Option(
        "--all",
        "list false claims and weakened checks in all of this project's sessions, or a folder's",
      ).conflicts("judge"),
    )
    .option("--json", "print the notes, checks and cards as JSON")
    .option("--judge", "ask the configured judge; without this, nothing is sent")
    .action((file: string | undefined, flags: Flags) => (flags.all ? printFindings : printAudit)(file, flags));
}

async function printFindings(path: string | undefined, { json }: Flags): Promise<void> {
  const around = here();
  // On a terminal, progress is one line that whatever comes next replaces.
  const erase = process.stderr.isTTY ? "\r\x1b[K" : "";
  const warn = (message: string): void => console.error(erase + message);
  const archive = everyArchive(around, warn);
  const report = await auditAll({
    ...around,
    archive,
    paths: path === undefined ? [] : [path],
    projectTrusted: true,
    warn,
    progress: (number, total) =>
      process.stderr.write(`${erase}Reading session ${number} of ${total}${erase ? "" : "\n"}`),
  });
  process.stderr.write(erase);
  if (report.sessions.length === 0) {
    throw report.unreadable.length > 0
      ? new Error("No session could be read.")
      : noSessionError(archive, path ?? around.cwd);
  }
  if (json) printJson(report);
  else console.log(findingsList(report, paint).join("\n"));
}

async function printAudit(file: string | undefined, { json, judge = false }: Flags): Promise<void> {
  const around = here();
  const archive = everyArchive(around, console.error);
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
