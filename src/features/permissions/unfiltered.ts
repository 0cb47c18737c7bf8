// Where a result cannot be filtered, a call that could show a protected file is stopped before it runs.
import type { Action } from "../../evidence/action.ts";
import type { Place } from "../../lib/paths/place.ts";
import { shortPath } from "../../lib/paths/resolve.ts";
import { inlineCode } from "../../shell/code.ts";
import { type FileAccess, readsUnnamedFiles } from "./file-access.ts";
import type { Objection } from "./policy.ts";
import type { PrintableText } from "./text/printable-text.ts";
import type { ProtectedFile } from "./text/protected-text.ts";
import { reachedFile } from "./text/reached.ts";
import { quotedName } from "./wording.ts";

/** What a call may print of files, one access for each place. `hasOpenSubagents`: their calls pass no gate. */
export function shownBy(action: Action, reads: readonly FileAccess[], hasOpenSubagents: boolean): FileAccess[] {
  const code =
    action.kind === "script" ? [action.source ?? ""] : action.commands.flatMap((one) => inlineCode(one) ?? []);
  const anywhere = [
    ...(code.some(readsUnnamedFiles) ? ["code that finds its files as it runs"] : []),
    ...(action.kind === "delegate" && hasOpenSubagents ? ["a subagent"] : []),
  ];
  return [
    ...reads.flatMap((access) => (access.printed && !access.isOnlyCounted ? (access.standsFor ?? access) : [])),
    ...anywhere.map((doubt): FileAccess => ({ use: "read", doubt })),
  ];
}

export async function objectionToShowing(
  accesses: readonly FileAccess[],
  { kind }: Action,
  files: { readonly onDisk: readonly ProtectedFile[]; readonly printable: PrintableText; readonly place: Place },
): Promise<Objection | undefined> {
  for (const access of accesses) {
    const file = await reachedFile(access, files.onDisk, files.printable);
    if (file === undefined) continue;
    const name = quotedName(shortPath(file.path, files.place));
    const how = access.path === undefined ? `${access.doubt ?? "this call"} could show` : "this call could show";
    return {
      verdict: "ask",
      rule: file.rule,
      reason: `${quotedName(file.rule)} may not be read, and ${how} ${name}.`,
      narrowing: narrowing(access, kind, name),
    };
  }
  return undefined;
}

function narrowing({ path, git }: FileAccess, kind: Action["kind"], name: string): string {
  if (kind === "delegate") return "Do the task without a subagent";
  if (path === undefined) return "Write out the path of each file, with no variable and no listing of folders";
  if (git) return `Give Git other paths after \`--\`, or leave ${name} out with \`-- . ':!PATH'\`, or use --stat`;
  if (kind === "search") return `Search a folder that does not hold ${name}, or give a glob that does not match it`;
  return `Search a folder that does not hold ${name}, or leave it out with grep's --include, --exclude or --exclude-dir, or rg's -g '!NAME'`;
}
