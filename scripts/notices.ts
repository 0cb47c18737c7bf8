import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The innermost package folder of a bundled file. */
const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)(?:[.-]|$)/i;
const RULE = `\n\n${"-".repeat(80)}\n\n`;

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license?: string;
}

/** The licence notices of every library among a bundle's input files. */
export function noticesFor(inputs: Iterable<string>): string {
  const folders = new Set(Array.from(inputs).flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []));
  const notices = new Set(Array.from(folders, noticeOf).sort());
  return `${["omo-jev-plugin bundles these libraries, each under its own licence.", ...notices].join(RULE)}\n`;
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license }: Manifest = JSON.parse(read("package.json"));
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map(read);
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  return [`${name} ${version}${license ? ` (${license})` : ""}`, ...texts].join("\n\n");
}
