import { lstat } from "node:fs/promises";
import type { Command } from "commander";
import type { PageData } from "../../features/report-page/data.ts";
import { isReplaceable, pageHtml } from "../../features/report-page/html.ts";
import { pageData } from "../../features/report-page/page-data.ts";
import { reportLines, sessionCount } from "../../features/usage/report-lines.ts";
import { reportOnSaved } from "../../features/usage/saved-sessions.ts";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import { replaceFile } from "../../lib/files/write.ts";
import { typedPath } from "../../lib/paths/resolve.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { plural } from "../../lib/text/words.ts";
import { everyArchive } from "./archive.ts";
import { printJson } from "./output.ts";
import { here, loadSettings } from "./surroundings.ts";

const NONE_FOUND =
  "No saved session was found. Run this where the agent was started, or name session files or folders.";
const EXAMPLE = 'Name a new file first, as in "jev report --html report.html [SESSION]".';

interface Flags {
  readonly json?: boolean;
  readonly html?: string;
}

export function addReportCommand(program: Command): void {
  program
    .command("report")
    .summary("add up what Jev said, cost and saved, or draw it as a page")
    .description("add up notes, cards, waits and cost over saved sessions, subagents' included")
    .argument("[sessions...]", "session files, or folders of them (default: this project's)")
    .option("--html <file>", "write one self-contained page, with timelines and each card's evidence")
    .option("--json", "print the figures as JSON")
    .action(printReport);
}

async function printReport(paths: readonly string[], { json, html }: Flags): Promise<void> {
  const loaded = await loadSettings();
  // The figures and the page each read the sessions and the settings, and would repeat their faults.
  const warned = new Set(loaded.warnings.map(oneLine));
  const warn = (message: string): void => {
    if (!warned.has(message)) console.error(message);
    warned.add(message);
  };
  const options = { ...here(), archive: everyArchive(here(), warn), loaded, config: loaded.config, paths, warn };
  const file = html === undefined ? undefined : await pageFile(html);
  const report = await reportOnSaved(options);
  if (file !== undefined) {
    if (report.sessions === 0) throw new Error(NONE_FOUND);
    const written = await writePage(file, await pageData({ ...options, report }));
    (json ? console.error : console.log)(written);
  } else if (report.sessions === 0) console.error(NONE_FOUND);
  else if (!json) console.log(reportLines(report, sessionCount(report)).join("\n"));
  if (json) printJson(report);
}

/** The page's absolute path. It is easy to name a session in its place, so only an earlier report is replaced. */
async function pageFile(typed: string): Promise<string> {
  const file = typedPath(typed, here());
  if ((await lstat(file).catch(undefinedIfAbsent)) === undefined || (await isReplaceable(file))) return file;
  throw new Error(oneLine(`${file} exists and is not a report, so it was left alone. ${EXAMPLE}`));
}

/** Gives the line that tells the user of it. */
async function writePage(file: string, data: PageData): Promise<string> {
  const { sessions, requests, cards } = data.totals;
  if (sessions === 0) throw new Error("No session with a request could be read, so no page was written.");
  await replaceFile(file, Buffer.from(await pageHtml(data))).catch((error: unknown) => {
    throw new Error(`Could not write ${file}: ${errorMessage(error)}`);
  });
  const counts = [plural(sessions, "session"), plural(requests, "request"), plural(cards, "card")];
  return oneLine(`Wrote ${file} (${counts.join(", ")}). Open it in a browser.`);
}
