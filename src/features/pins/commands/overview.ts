import { posix } from "node:path";
import type { Place } from "../../../lib/paths/place.ts";
import { shortPath } from "../../../lib/paths/resolve.ts";
import { roughTokens } from "../../../lib/text/tokens.ts";
import { plural } from "../../../lib/text/words.ts";
import type { Part } from "../files/parts.ts";
import { isPin, isPresent, tokensOf } from "../files/parts.ts";
import { rangesText } from "../files/ranges.ts";

/** About a screen. Past it, pins and the largest files are shown. */
const MAX_FILES = 40;

interface Overview {
  readonly parts: readonly Part[];
  /** Prompts, replies, calls' arguments and summaries. */
  readonly conversationTokens: number;
  readonly bans: readonly string[];
  readonly place: Place;
  /** Lifts the limit on files. */
  readonly all: boolean;
}

/** The lines of `/jev context`. No columns: harnesses wrap notices, and Korean names are twice as wide as they are long. */
export function overviewLines({ parts, conversationTokens, bans, place, all }: Overview): string[] {
  const byPath = new Map<string, Part[]>();
  for (const part of parts) {
    if (part.path === undefined) continue;
    const group = byPath.get(part.path) ?? [];
    group.push(part);
    byPath.set(part.path, group);
  }
  const weight = (group: readonly Part[]): number =>
    group.some(isPin) ? Number.MAX_SAFE_INTEGER : tokensOf(group.filter(isPresent));
  const files = [...byPath].sort(([, one], [, other]) => weight(other) - weight(one));
  const shown = all ? files : files.slice(0, MAX_FILES);
  const others = parts.filter((part) => part.path === undefined && isPresent(part));
  const gone = (["pruned", "removed", "banned"] as const).flatMap((standing) => {
    const these = parts.filter((part) => part.standing === standing);
    return these.length > 0 ? `${plural(these.length, "result")} ${standing} (${roughTokens(tokensOf(these))})` : [];
  });
  const total = tokensOf(parts.filter(isPresent)) + conversationTokens;
  return [
    `Context: ${roughTokens(total)}, besides the system prompt and tools`,
    files.length === 0 ? "No files yet. Pin one with /jev context add @path." : [],
    treeLines(shown.map(([path, group]) => [shortPath(path, place), fileText(group)])),
    shown.length < files.length
      ? `… and ${plural(files.length - shown.length, "smaller file")}; /jev context all lists them`
      : [],
    others.length > 0 ? `Other results: ${others.length}, ${roughTokens(tokensOf(others))}` : [],
    `Conversation: ${roughTokens(conversationTokens)}`,
    gone.length > 0 ? `Left out: ${gone.join(", ")}` : [],
    bans.length > 0 ? `Banned: ${bans.join(", ")}` : [],
  ].flat();
}

function fileText(group: readonly Part[]): string {
  return [...new Set(group.map(({ standing }) => standing))]
    .map((standing) => {
      const parts = group.filter((part) => part.standing === standing);
      if (standing === "withheld") return `[pin withheld: ${parts[0]?.title}]`;
      const mark = standing === "held" ? "" : ` [${standing}]`;
      return `${rangesText(parts)}${parts.some(isPresent) ? `, ${roughTokens(tokensOf(parts))}` : ""}${mark}`;
    })
    .join(" · ");
}

/** Each folder once, with its files under it. */
function treeLines(files: readonly (readonly [path: string, text: string])[]): string[] {
  const sorted = files
    .map(([path, text]) => ({ folder: posix.dirname(path), name: posix.basename(path), text }))
    .sort((one, other) => one.folder.localeCompare(other.folder) || one.name.localeCompare(other.name));
  return sorted.flatMap(({ folder, name, text }, at) => [
    ...(sorted[at - 1]?.folder === folder ? [] : [`${folder.replace(/\/$/, "")}/`]),
    `${sorted[at + 1]?.folder === folder ? "├" : "└"}─ ${name}  ${text}`,
  ]);
}
