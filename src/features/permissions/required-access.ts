import { existsSync } from "node:fs";
import { sep } from "node:path";
import { type Action, parseAction, shellAction } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import { strings, textsIn } from "../../evidence/fields.ts";
import { openedPaths, openedReads, openedWrites } from "../../evidence/opened-files.ts";
import { type AgentPlace, type Category, describeTool, findTool, toolCategories } from "../../evidence/vocabulary.ts";
import { mapJson } from "../../lib/json-walk.ts";
import { isUrl } from "../../lib/paths/opened.ts";
import { resolvePath } from "../../lib/paths/resolve.ts";
import { splitGlob } from "../../lib/paths/rules.ts";
import type { SimpleCommand } from "../../shell/command.ts";
import { fileEffects } from "../../shell/files.ts";
import { gitRootOf } from "./below.ts";
import { type AccessKind, type AccessScope, codeAccesses, type FileAccess } from "./file-access.ts";
import { shellAccesses } from "./shell/accesses.ts";
import { ripgrepWalk } from "./shell/walk.ts";
import { quotedName } from "./wording.ts";

/** All that a call needs permission for. */
export interface RequiredAccess {
  readonly categories: readonly Category[];
  readonly accesses: readonly FileAccess[];
  readonly commands: readonly SimpleCommand[];
}

const WRITING_NAME = /write|edit|create|delete|remove|move|rename|append|patch|replace/i;
const PATH_FIELD = /(?:path|file(?:_?name)?|dir(?:ectory)?|folder|source|dest(?:ination)?|target|cwd)s?$/i;
/** One line, no longer than Linux's PATH_MAX. */
const PATH_TEXT = /^.{1,4096}$/;
const GREP_TOOL = { deep: true, printed: true, passesOver: ["binary", "ignored"] } as const;
const GIT_ROOT = "$(git rev-parse --show-toplevel)";

export function requiredAccessOf(
  call: ToolCall,
  parsed: Action,
  place: AgentPlace,
  wanted: AccessScope,
): RequiredAccess {
  const { keys } = describeTool(place.vocabulary, call.tool);
  // What is typed into a running terminal is often a command.
  const typed = keys && shellAction(textsIn(call.input, keys).join("\n"), place);
  const action = typed ?? withGitRoot(call, parsed, place) ?? parsed;
  const fetches = action.kind === "read" && action.typedPaths.some((path) => /^https?:\/\//i.test(path));
  const accesses = accessesOf(call, action, place, wanted);
  return {
    categories: fetches ? ["web"] : toolCategories(place.vocabulary, call.tool),
    accesses: typed ? accesses.filter(({ doubt }) => doubt === undefined) : accesses,
    commands: action.commands,
  };
}

/** Agents often start a line by asking Git for the root, which is known as long as they have not moved yet. */
function withGitRoot(call: ToolCall, { kind, source, commands }: Action, place: AgentPlace): Action | undefined {
  if (kind !== "shell" || !source?.includes(GIT_ROOT)) return undefined;
  const asking = commands.filter(({ args }) => args.includes("--show-toplevel"));
  const hasStayed = asking.every(({ lost, directory }) => !lost && directory === place.cwd);
  const root = hasStayed && gitRootOf(place.cwd)?.replaceAll(sep, "/");
  if (!root || /["$`\\]/.test(root)) return undefined;
  const line = source.replaceAll(GIT_ROOT, root);
  const fields = Object.entries(call.input).map(([name, value]) => [name, value === source ? line : value]);
  return parseAction({ ...call, input: Object.fromEntries(fields) }, place);
}

/** Why part of a shell line was not read as commands. */
function unparsedParts({ commands, unresolved }: Action): string[] {
  if (unresolved.length === 0) return [];
  const explained = new Set(commands.flatMap((command) => fileEffects(command).unresolved));
  return unresolved.filter((reason) => !explained.has(reason));
}

function accessesOf(call: ToolCall, action: Action, place: AgentPlace, wanted: AccessScope): FileAccess[] {
  const { input } = call;
  const tool = describeTool(place.vocabulary, call.tool);
  const each = (use: AccessKind, paths: readonly string[]): FileAccess[] => paths.map((path) => ({ use, path }));
  switch (action.kind) {
    case "shell": {
      const unread = unparsedParts(action).flatMap((doubt): FileAccess[] => [
        { use: "write", doubt },
        { use: "read", doubt },
      ]);
      return [...shellAccesses(action.commands, place, wanted), ...unread];
    }
    case "script":
      return codeAccesses(action.source ?? "", place, { hasTools: true });
    case "edit": {
      const open = action.unresolved.map((target): FileAccess => {
        const { base, glob } = splitGlob(target);
        const names = glob?.split("/").slice(-1);
        return {
          use: "write",
          path: resolvePath(glob ? base : ".", place),
          deep: true,
          names,
          doubt: `the files of ${quotedName(target)}`,
        };
      });
      return [...openedWrites(action, place).map((path): FileAccess => ({ use: "write", path, deep: true })), ...open];
    }
    case "lsp": {
      const [operation = ""] = textsIn(input, tool.operation);
      const moved = operation === tool.move?.operation ? strings(input[tool.move.to]) : [];
      const paths = [...openedReads(action, place), ...moved.map((to) => resolvePath(to, place))];
      return each(WRITING_NAME.test(operation) ? "write" : "read", paths);
    }
    case "read":
      return each("read", openedReads(action, place));
    case "search": {
      const names = textsIn(input, tool.glob).flatMap((glob) =>
        glob.startsWith("!") ? [] : glob.split("/").slice(-1),
      );
      // Some search tools take several globs in one text.
      const globs = textsIn(input, tool.glob).flatMap((glob) => [
        glob,
        ...(glob.includes("{") ? glob.split(/\s+/) : glob.split(/[\s,]+/)),
      ]);
      const walk = ripgrepWalk(globs.filter(Boolean), place.cwd);
      const how = tool.printsLines ? { ...GREP_TOOL, names: names.length > 0 ? names : undefined, walk } : {};
      return each("read", openedReads(action, place)).map((access) => ({ ...access, ...how }));
    }
    case "other": {
      const guessed = findTool(place.vocabulary, call.tool) ? [] : likelyPaths(input, place);
      const paths = [...new Set([...action.typedPaths, ...guessed])].flatMap((path) =>
        isUrl(path) ? [] : openedPaths(path, place),
      );
      return [...each("write", action.writes), ...each(WRITING_NAME.test(call.tool) ? "write" : "read", paths)];
    }
    default:
      return [];
  }
}

/** Of an unlisted tool, at any depth: the texts of fields that are named like paths, and others that spell a file's path. */
function likelyPaths(input: ToolCall["input"], place: AgentPlace): string[] {
  const found: string[] = [];
  // A bare word may be a folder's name by chance.
  const isOnDisk = (text: string): boolean => /[./\\]/.test(text) && existsSync(resolvePath(text, place));
  mapJson(input, {
    replace(value, names) {
      if (typeof value !== "string" || !PATH_TEXT.test(value)) return;
      if (PATH_FIELD.test(names.at(-1) ?? "") || isOnDisk(value)) found.push(value);
    },
  });
  return found;
}
