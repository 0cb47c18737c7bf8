import { names } from "../shell/command.ts";
import { hasTrait } from "../shell/programs.ts";
import type { Action } from "./action.ts";
import type { ToolCall } from "./call.ts";

const GIT_LOOKS = names("diff show log grep blame status");
/** What MCP servers and plugins call their tools for reading a file. */
const READING_TOOL = /(?:^|[_-])(?:read|view|open|cat)(?:$|[_-])/i;

/** The call shows files, or stretches of them, and does nothing else. */
export function printsFiles({ kind, reads, commands, changesFiles }: Action): boolean {
  if (reads.length === 0 || changesFiles) return false;
  return kind === "read" || (kind === "shell" && commands.every((command) => hasTrait(command, "viewer", "neutral")));
}

/** The words in its result come from files or their names, and so report on no job. */
export function quotesFiles({ tool }: ToolCall, { kind, commands, typedPaths }: Action): boolean {
  if (kind === "other") return READING_TOOL.test(tool) && typedPaths.length > 0;
  if (kind !== "shell") return ["read", "search", "edit", "lsp"].includes(kind);
  return commands.every(
    (command) =>
      hasTrait(command, "viewer", "filter", "grep", "finder", "lister", "neutral") ||
      (command.program === "git" && command.args.some((arg) => GIT_LOOKS.includes(arg))),
  );
}
