import { homedir } from "node:os";
import type { Command } from "commander";
import { audit } from "../audit/audit.ts";
import { isNote } from "../audit/report.ts";
import { type Tone, timeline } from "../audit/timeline.ts";
import { errorMessage } from "../files/read.ts";
import { openSession } from "../session/file.ts";
import { openLatestSession } from "../session/find.ts";
import { oneLine } from "../text/terminal.ts";

/** Bold, dim and yellow. */
const STYLES: Readonly<Record<Tone, number>> = { heading: 1, place: 2, card: 33 };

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
    .action((file: string | undefined, flags: Flags) =>
      printAudit(file, flags).catch((error: unknown) => {
        console.error(oneLine(errorMessage(error)));
        process.exitCode = 1;
      }),
    );
}

async function printAudit(file: string | undefined, { json, judge = false }: Flags): Promise<void> {
  const around = { cwd: process.cwd(), home: homedir(), env: process.env };
  const session = await (file === undefined ? openLatestSession(around) : openSession(file));
  // No host is here to ask. What a cloned project could abuse still needs `jev trust`.
  const report = await audit(session, { ...around, projectTrusted: true, useJudge: judge, warn: console.error });
  if (json) {
    const { said, checks, requests, turns } = report;
    const cards = said.filter((item) => !isNote(item));
    console.log(JSON.stringify({ notes: said.filter(isNote), checks, cards, requests, turns }, null, 2));
    return;
  }
  // `hasColors` heeds NO_COLOR and TERM=dumb.
  const isColoured = process.stdout.isTTY && process.stdout.hasColors();
  const paint = (tone: Tone, text: string): string => (isColoured ? `\x1b[${STYLES[tone]}m${text}\x1b[0m` : text);
  console.log(timeline(report, { name: session.path, paint }).join("\n"));
}
