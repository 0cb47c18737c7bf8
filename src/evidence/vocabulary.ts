import { isRecord, parseJson } from "../lib/files/parse.ts";
import type { ToolCall } from "./call.ts";

export const ACTION_KINDS = [
  "read",
  "search",
  "edit",
  "shell",
  "script",
  "poll",
  "web",
  "lsp",
  "delegate",
  "plan",
  "other",
] as const;
export type ActionKind = (typeof ACTION_KINDS)[number];

/** The tool with which an agent finds and activates further tools. */
export const TOOL_SEARCH = "tool_search";

/** The built-in tools of senpi, OmO, pi and omp. The first match wins, so exceptions precede their family. */
const VOCABULARY: readonly (readonly [ActionKind, RegExp])[] = [
  ["read", /^(read|look_at|read_video)$/],
  ["search", /^(grep|find|ls|glob|ast_grep|ast_grep_search|jev_code_search)$/],
  ["edit", /^(write|edit|multiedit|apply_patch|ast_edit|ast_grep_replace|lsp_rename)$/],
  ["shell", /^(bash|powershell|monitor)$/],
  ["script", /^(eval|codemode)$/],
  ["poll", /^(bash_output|wait|background_output|schedule_wakeup|(task|team)_(output|wait|status|get|list))$/],
  ["web", /^(web_?search|web_?fetch)$/],
  ["lsp", /^lsp(_\w+)?$/],
  ["delegate", /^(subagent|hub|task(_\w+)?|team_\w+)$/],
  ["plan", /^(todo(_?write|_?read)?|(create|get|set|update|complete|clear)_goal)$/],
];

/** What a tool does, from its name alone. MCP tools and unknown ones are `other`. */
export function toolKind(name: string): ActionKind {
  const lowered = name.toLowerCase();
  return VOCABULARY.find(([, names]) => names.test(lowered))?.[0] ?? "other";
}

/** omp calls most tools by writing their input to `xd://TOOL`, and talks to processes and agents in the same way. */
export function invokedCall(call: ToolCall): ToolCall {
  const { id, tool, input } = call;
  if (tool !== "write" || typeof input.path !== "string") return call;
  const [, scheme, name = ""] = /^\s*(xd|proc|agent):\/\/([^/?#\s]*)/i.exec(input.path) ?? [];
  switch (scheme?.toLowerCase()) {
    case "xd": {
      const given = typeof input.content === "string" ? parseJson(input.content) : input.content;
      return { id, tool: name || "xd", input: isRecord(given) ? given : {} };
    }
    case "proc":
      return { id, tool: "bash_input", input: { bash_id: name, input: input.content } };
    case "agent":
      return { id, tool: "hub", input: { to: name, message: input.content } };
    default:
      return call;
  }
}

export const CATEGORIES = ["file-read", "file-write", "shell", "web", "lsp", "mcp"] as const;
export type Category = (typeof CATEGORIES)[number];

/** A script or a subagent can run any command. */
const CATEGORY_OF_KIND: Partial<Record<ActionKind, Category>> = {
  read: "file-read",
  search: "file-read",
  edit: "file-write",
  shell: "shell",
  script: "shell",
  delegate: "shell",
  web: "web",
};
const CATEGORY_BY_NAME: readonly (readonly [Category, RegExp])[] = [
  ["shell", /^(bash_input|interactive_bash|debug|python|ssh)$/i],
  ["web", /^(fetch|browser)$/i],
  ["lsp", /^lsp(_|$)/i],
  ["mcp", /(^|_)mcp(_|$)|^external_directory$/i],
];

/** The switches of a permission preset that a tool needs. `lsp_rename` needs two, and an unknown tool none. */
export function toolCategories(name: string): Category[] {
  const byName = CATEGORY_BY_NAME.flatMap(([category, names]) => (names.test(name) ? category : []));
  return [CATEGORY_OF_KIND[toolKind(name)] ?? [], byName].flat();
}

/** Tools that every agent reaches for unprompted. */
const EVERYDAY =
  /^(read|write|edit|multiedit|apply_patch|grep|find|ls|glob|powershell|eval|codemode|bash(_\w+)?|kill_bash|todo\w*)$/i;

export function isEverydayTool(name: string): boolean {
  return EVERYDAY.test(name);
}
