import { type Action, namedPaths, parseAction, strings } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import { openedReads, openedWrites } from "../../evidence/opened-files.ts";
import { type AgentPlace, type Category, toolCategories } from "../../evidence/vocabulary.ts";
import { isUrl, openedPaths } from "../../lib/paths/opened.ts";
import { resolvePath } from "../../lib/paths/resolve.ts";
import { splitGlob } from "../../lib/paths/rules.ts";
import type { SimpleCommand } from "../../shell/command.ts";
import { fileEffects } from "../../shell/files.ts";
import { gitRootOf } from "./below.ts";
import { shellTouches } from "./shell/touches.ts";
import { codeTouches, type Touch, type Use, type Wanted } from "./touch.ts";
import { named } from "./wording.ts";

/** All that a call needs permission for. */
export interface Needs {
  readonly categories: readonly Category[];
  readonly touches: readonly Touch[];
  readonly commands: readonly SimpleCommand[];
}

const WRITING_NAME = /write|edit|create|delete|remove|move|rename|append|patch|replace/i;
const GREP_TOOL = { deep: true, printed: true, passesOver: ["binary", "ignored"] } as const;
const GIT_ROOT = "$(git rev-parse --show-toplevel)";

export function needsOf(call: ToolCall, parsed: Action, place: AgentPlace, wanted: Wanted): Needs {
  // What is typed into a running terminal is often a command.
  const typed =
    call.tool === "bash_input" ? { ...call, tool: "bash", input: { command: call.input.input } } : undefined;
  const respelled = typed ?? withGitRoot(call, parsed, place);
  const action = respelled ? parseAction(respelled, place) : parsed;
  const fetches = action.kind === "read" && namedPaths(call.input).some((path) => /^https?:\/\//i.test(path));
  const touches = touchesOf(call, action, place, wanted);
  return {
    categories: fetches ? ["web"] : toolCategories(place.vocabulary, call.tool),
    touches: typed ? touches.filter(({ doubt }) => doubt === undefined) : touches,
    commands: action.commands,
  };
}

/** Agents often start a line by asking Git for the root, which is known as long as they have not moved yet. */
function withGitRoot(call: ToolCall, { commands }: Action, place: AgentPlace): ToolCall | undefined {
  const { command } = call.input;
  if (typeof command !== "string" || !command.includes(GIT_ROOT)) return undefined;
  const asking = commands.filter(({ args }) => args.includes("--show-toplevel"));
  const root = asking.every(({ lost, directory }) => !lost && directory === place.cwd) && gitRootOf(place.cwd);
  if (!root || /["$`\\]/.test(root)) return undefined;
  return { ...call, input: { ...call.input, command: command.replaceAll(GIT_ROOT, root) } };
}

/** Why part of a shell line was not read as commands. */
function unreadParts({ commands, unresolved }: Action): string[] {
  if (unresolved.length === 0) return [];
  const explained = new Set(commands.flatMap((command) => fileEffects(command).unresolved));
  return unresolved.filter((reason) => !explained.has(reason));
}

function touchesOf(call: ToolCall, action: Action, place: AgentPlace, wanted: Wanted): Touch[] {
  const { tool, input } = call;
  const each = (use: Use, paths: readonly string[]): Touch[] => paths.map((path) => ({ use, path }));
  switch (action.kind) {
    case "shell": {
      const unread = unreadParts(action).flatMap((doubt): Touch[] => [
        { use: "write", doubt },
        { use: "read", doubt },
      ]);
      return [...shellTouches(action.commands, place, wanted), ...unread];
    }
    case "script":
      return codeTouches(strings(input.code).join("\n"), place, { hasTools: true });
    case "edit": {
      const open = action.unresolved.map((target): Touch => {
        const { base, glob } = splitGlob(target);
        const names = glob?.split("/").slice(-1);
        return {
          use: "write",
          path: resolvePath(glob ? base : ".", place),
          deep: true,
          names,
          doubt: `the files of ${named(target)}`,
        };
      });
      return [...openedWrites(call, action, place).map((path): Touch => ({ use: "write", path, deep: true })), ...open];
    }
    case "lsp": {
      const moved = input.action === "rename_file" ? strings(input.new_name).map((to) => resolvePath(to, place)) : [];
      const paths = [...openedReads(call, action, place), ...moved];
      return each(WRITING_NAME.test(String(input.action)) ? "write" : "read", paths);
    }
    case "read":
      return each("read", openedReads(call, action, place));
    case "search": {
      const names = strings(input.glob).flatMap((glob) => (glob.startsWith("!") ? [] : glob.split("/").slice(-1)));
      const walk = tool.includes("grep") ? { ...GREP_TOOL, names: names.length > 0 ? names : undefined } : {};
      return each("read", openedReads(call, action, place)).map((touch) => ({ ...touch, ...walk }));
    }
    case "other": {
      const named = [...namedPaths(input), ...strings(input.source), ...strings(input.destination)];
      const paths = named.flatMap((path) => (isUrl(path) ? [] : openedPaths(path, place)));
      return [...each("write", action.writes), ...each(WRITING_NAME.test(tool) ? "write" : "read", paths)];
    }
    default:
      return [];
  }
}
