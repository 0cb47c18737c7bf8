import { mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { findFolder, sessionPath } from "../../../src/config/contexty/folder.ts";
import { type Part, partText } from "../../../src/features/pins/files/parts.ts";
import { SessionFiles } from "../../../src/features/pins/files/session-files.ts";

export const numbered = (word: string, count: number) =>
  Array.from({ length: count }, (_, at) => `${word} ${at + 1}\n`).join("");

/** Reads of ten tokens each, with paths from `root`. */
export function partsIn(root: string, parts: Partial<Part>[]): Part[] {
  const read = { tool: "read", standing: "held", tokens: 10, title: "", preview: "" } as const;
  return parts.map((part, at) => ({ ...read, id: `p${at}`, ...part, path: part.path && resolve(root, part.path) }));
}

/** A scratch project, whose `session` writes an export as the plugin would. */
export async function project(files: Record<string, string>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "jev-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const folder = await findFolder({ cwd: root, home: "/home/nobody" });
  let clock = Date.now() / 1000;
  async function session(id: string, parts: Partial<Part>[], title?: string) {
    const own = new SessionFiles(folder, id);
    const texts = partsIn(root, parts).map((part) => partText(part, id));
    await own.writeExport(texts, title);
    // Two writes can fall in one tick of the file system's clock.
    clock += 1;
    utimesSync(join(sessionPath(folder, id), "tool-parts.json"), clock, clock);
    return own;
  }
  return { root, folder, session };
}
