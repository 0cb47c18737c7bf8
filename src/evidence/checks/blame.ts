import { resolve } from "node:path";
import { isInside, slashed } from "../../lib/paths/resolve.ts";
import { captured } from "../../lib/text/match.ts";
import { MAX_FAILING } from "./names.ts";

const FILE = String.raw`((?:[A-Z]:)?[^\s:()'"\[\]]+\.[a-zA-Z]{1,6})`;
const withFile = (...sources: string[]): RegExp => new RegExp(sources.join("|").replaceAll("FILE", FILE));

/** A runner names the test file that failed, or a compiler or linter the file with an error. */
const BLAMES_FILE = withFile(
  String.raw`^FAIL +(?:\|\S+\| +)?FILE(?: |$)|^(?:FAILED|ERROR)(?: collecting)? FILE(?:::| |$)|^FILE::\S+ (?:FAILED|ERROR)`,
  String.raw`^rspec FILE[:\[]|^An error occurred while loading FILE\.|#test_\S+ \[FILE:\d+\]:$|^✘ +\d+ (?:\[\w+\] › )?FILE:`,
  String.raw`^location: 'FILE:|^test at FILE:|^# \(in test file FILE,|panicked at FILE:\d|^\[warn\] FILE$|^Would reformat: FILE$`,
  String.raw`^FILE(?:\(\d+,\d+\)|:\d+(?::\d+)?)(?::| -) (?:fatal )?error\b|^(?:vet: )?FILE:\d+:\d+:? (?!warning|note)\S`,
  String.raw`^\[ERROR\] FILE:\[\d|^e: (?:file://(?:/(?=[A-Z]:))?)?FILE:\d|^\d+ ERROR "FILE"`,
);
/** Stack traces name every file that they pass through, so there only test files count. */
const IN_TRACE = withFile(
  String.raw`^File "FILE", line \d|^at (?:.* \()?(?:file://(?:/(?=[A-Z]:))?)?FILE:\d+:\d+\)?$|^(?:from |# )?FILE:\d+:in `,
);
const TEST_FILE = /(?:^|\/)(?:tests?|specs?|__tests__)\/|(?:^|\/)test_[^/]*$|[._](?:test|spec)\.\w+$/;
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|\.cargo|rustc|lib\/python[\d.]*)\//;
/** rustc and Ruff give the place under the message; svelte-check and ESLint give it above. */
const PLACE_BELOW = withFile("^--> FILE:\\d");
const PLACE_ABOVE = withFile("^FILE(?::\\d+:\\d+)?$");

/** In a workspace, pnpm and Vitest name a package's folder before its output, and npm after it. */
const FOLDER_ABOVE = /^(?:> \S+ \S+|RUN +v\S+) ((?:[A-Z]:)?[/\\].+)$/;
const FOLDER_BELOW = /^npm (?:ERR!|error) +(?:at )?location:? ((?:[A-Z]:)?[/\\].+)$/;

/** Absolute paths. Relative ones start at their package's folder, or else at `directory`. */
export function findFailingFiles(lines: readonly string[], directory: string): string[] {
  const blamed: { file: string; folder?: string }[] = [];
  let above: string | undefined;
  let folder: string | undefined;
  for (const [at, line] of lines.entries()) {
    const file = blamedFile(line, lines[at - 1] ?? "", above);
    if (file !== undefined && !INSTALLED.test(slashed(file))) blamed.push({ file, folder });
    above = captured(PLACE_ABOVE, line) ?? above;
    folder = captured(FOLDER_ABOVE, line) ?? folder;
    const below = captured(FOLDER_BELOW, line);
    if (below !== undefined) for (const entry of blamed) entry.folder ??= below;
  }
  const paths = blamed.map(({ file, folder = directory }) =>
    resolve(isInside(directory, folder) ? folder : directory, file),
  );
  return [...new Set(paths)].slice(0, MAX_FAILING);
}

/** `above` is the last file that had a line to itself. */
function blamedFile(line: string, previous: string, above: string | undefined): string | undefined {
  if (/^\d+:\d+ +error /.test(line) || (line.startsWith("Error: ") && previous.startsWith(`${above}:`))) return above;
  const traced = captured(IN_TRACE, line);
  if (traced !== undefined) return TEST_FILE.test(slashed(traced)) ? traced : undefined;
  return captured(BLAMES_FILE, line) ?? (previous.startsWith("warning") ? undefined : captured(PLACE_BELOW, line));
}
