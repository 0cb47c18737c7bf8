import { names, type SimpleCommand } from "../shell/command.ts";
import { type Action, namedPaths } from "./action.ts";
import type { ToolCall } from "./call.ts";

const PRINTS = names("cat tac bat nl head tail sed awk less more get-content");
const SEARCHES = names("grep egrep fgrep rg ag find fd ls tree jq yq wc sort uniq cut diff");
const GIT_LOOKS = names("diff show log grep blame status");
/** They add nothing of their own to what a line prints. */
const NEUTRAL = names("cd pushd popd echo printf true");
/** What MCP servers and plugins call their tools for reading a file. */
const READING_TOOL = /(?:^|[_-])(?:read|view|open|cat)(?:$|[_-])/i;

function isOneOf(programs: readonly string[], { program }: SimpleCommand): boolean {
  return programs.includes(program) || NEUTRAL.includes(program);
}

/** The call shows files, or stretches of them, and does nothing else. */
export function printsFiles({ kind, reads, commands, changesFiles }: Action): boolean {
  if (reads.length === 0 || changesFiles) return false;
  return kind === "read" || (kind === "shell" && commands.every((command) => isOneOf(PRINTS, command)));
}

/** The words in its result come from files or their names, and so report on no job. */
export function quotesFiles({ tool, input }: ToolCall, { kind, commands }: Action): boolean {
  if (kind === "other") return READING_TOOL.test(tool) && namedPaths(input).length > 0;
  if (kind !== "shell") return ["read", "search", "edit", "lsp"].includes(kind);
  return commands.every(
    (command) =>
      isOneOf(PRINTS, command) ||
      isOneOf(SEARCHES, command) ||
      (command.program === "git" && command.args.some((arg) => GIT_LOOKS.includes(arg))),
  );
}
