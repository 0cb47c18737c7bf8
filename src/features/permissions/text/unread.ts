// Protected files too large to keep in memory are streamed instead, and only for printed lines that no allowed file
// accounts for.

import { createReadStream } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Vocabulary } from "../../../evidence/vocabulary.ts";
import { streamGit } from "../../../lib/git/run.ts";
import { lettersOf, type StringSearch } from "./letters.ts";
import type { ProtectedPaths, UnreadFile } from "./protected-text.ts";

/** Enough for some 50 MB. */
const DEADLINE_MS = 3000;
/** Carried from one chunk to the next. Longer than any piece. */
const OVERLAP = 64;
const CHUNK_BYTES = 1024 * 1024;
/** A line is sought among the allowed files in parts, which bounds the work at each place in them. */
const PART = /.{1,64}/gs;
/** What Git prints around the files' lines. */
const FRAME =
  /^(diff --git .*|index \w+\.\.\w+( \d+)?$|(new|deleted) file mode \d+$|(---|\+\+\+) ([ab]\/|\/dev\/null).*|@@ [-+\d, ]+ @@|commit [0-9a-f]{40}|Author: .*>$|Date: {3}.* [-+]\d{4}$)/;
/** A search's file name and line number, or either. */
const LABEL = /^(?:\d{1,6}[:-]|([^:]{1,300}?)[:-]\d{1,6}[:-]|([^:]{1,300}):)/;

/** The ways to take a printed line apart. It is accounted for if allowed files, or their names, hold all the parts of one. */
export function readingsOf(printed: string, { addedLines }: Vocabulary): string[][] {
  const plain = stripVTControlCharacters(printed).trimEnd();
  const line = addedLines?.test(plain) ? "" : plain.replace(FRAME, "");
  const [label = "", numbered, bare] = LABEL.exec(line) ?? [];
  const partsOf = (text: string): string[] => lettersOf(text).match(PART) ?? [];
  return [partsOf(line), [...partsOf(numbered ?? bare ?? ""), ...partsOf(line.slice(label.length))]];
}

interface Found {
  /** By piece, the pattern that protects a file which holds it. */
  readonly rules: Map<string, string>;
  /** Time ran out, or a file has gone. */
  readonly unfinished: boolean;
}

export async function searchUnread(
  sought: StringSearch,
  unread: readonly UnreadFile[],
  paths: ProtectedPaths,
): Promise<Found> {
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const rules = new Map<string, string>();
  const pending = [...new Map(unread.map((file) => [file.blob?.id ?? file.path, file])).values()];
  for (const file of pending) {
    if (sought.missing.size === 0) break;
    try {
      signal.throwIfAborted();
      if (file.kind === "folder") {
        for (const entry of await entriesIn(file, paths)) pending.push(entry);
        continue;
      }
      let letters = "\n";
      for await (const chunk of chunksOf(file, signal)) {
        letters = letters.slice(-OVERLAP) + lettersOf(chunk);
        for (const piece of sought.takeFrom(letters)) rules.set(piece, file.rule);
      }
      for (const piece of sought.takeFrom(`${letters.slice(-OVERLAP)}\n`)) rules.set(piece, file.rule);
    } catch {
      return { rules, unfinished: true };
    }
  }
  return { rules, unfinished: false };
}

async function entriesIn(folder: UnreadFile, paths: ProtectedPaths): Promise<UnreadFile[]> {
  return (await readdir(folder.path, { withFileTypes: true })).flatMap((entry): UnreadFile[] => {
    const path = join(folder.path, entry.name);
    const rule = paths.ruleFor(path);
    if (entry.isDirectory()) return [{ path, rule: rule ?? folder.rule, kind: "folder" }];
    return rule && entry.isFile() ? [{ path, rule, kind: "text" }] : [];
  });
}

function chunksOf({ path, blob }: UnreadFile, signal: AbortSignal): AsyncIterable<Buffer> {
  return blob
    ? streamGit(blob.root, ["cat-file", "blob", blob.id], { signal })
    : createReadStream(path, { signal, highWaterMark: CHUNK_BYTES });
}
