import type { Vocabulary } from "../../evidence/vocabulary.ts";
import { names } from "../../shell/command.ts";

const PATHS = names("filePath file_path path paths");

/** They talk to the user, or name and list things that are OpenCode's own. */
const HARMLESS = [
  ...names("question invalid plan_enter plan_exit StructuredOutput"),
  ...names("opencode_session_rename opencode_models opencode_worktree_list"),
];

/** The built-in tools of OpenCode 1 and 2. No name means one thing in one version and another in the other. */
export const OPENCODE_VOCABULARY: Vocabulary = {
  tools: [
    { names: ["read"], kind: "read", isEveryday: true, lines: { first: "offset", count: "limit" } },
    { names: ["grep"], kind: "search", isEveryday: true, printsLines: true },
    { names: names("glob list"), kind: "search", isEveryday: true },
    { names: ["edit"], kind: "edit", isEveryday: true, onlyUpdates: true },
    { names: names("write multiedit apply_patch patch"), kind: "edit", isEveryday: true },
    { names: names("bash shell"), kind: "shell", isEveryday: true },
    // Its code reaches nothing but other tools, and each of those calls is checked.
    { names: ["execute"], kind: "script", categories: [], isEveryday: true },
    { names: names("webfetch websearch codesearch"), kind: "web" },
    { names: names("lsp lsp_*"), kind: "lsp", operation: ["operation"] },
    // No `prompt`: a subagent's calls pass the guards, so it need not be told the rules.
    { names: names("task subagent"), kind: "delegate" },
    { names: names("todowrite todoread"), kind: "plan", isEveryday: true },
    {
      names: names("browser_files_upload browser_files_drop browser_preview"),
      kind: "read",
      categories: ["web", "file-read"],
    },
    { names: ["browser_*"], kind: "other", categories: ["web"] },
    { names: names("opencode_worktree_create opencode_worktree_remove"), kind: "other", categories: ["file-write"] },
    // In another folder, the session would be under other rules.
    { names: ["opencode_session_move"], kind: "other", categories: ["shell"] },
    { names: ["skill"], kind: "other", skill: ["name", "id"] },
    { names: HARMLESS, kind: "other" },
    { names: names("*_mcp_resource* skill_mcp external_directory"), kind: "other", categories: ["mcp"] },
  ],
  fields: {
    paths: PATHS,
    command: ["command"],
    directory: ["workdir"],
    code: ["code"],
    patch: ["patchText"],
    content: ["content"],
    replacement: { list: "edits", before: "oldString", after: "newString" },
    pattern: ["pattern"],
    glob: ["include"],
    background: "background",
  },
  steeringTools: names("skill batch plan_enter plan_exit"),
  outputFiles: /[/\\]opencode[/\\](tool-output|shell)[/\\]/,
  addedLines:
    /^(\(no output\)|No (files|matches) found|Found \d+ matches|Exited with code \d+|<\/?content>|<type>\w+<\/type>|\((End of file|Showing lines) .*\)|\.\.\.output truncated\.\.\.)$/,
};

/** With the tools of these MCP servers, which OpenCode names `SERVER_TOOL`. */
export function withMcpServers(servers: readonly string[]): Vocabulary {
  if (servers.length === 0) return OPENCODE_VOCABULARY;
  const patterns = servers.map((server) => `${server.replace(/[^\w-]/g, "_")}_*`);
  const paths = [...PATHS, "source", "destination"];
  const tools = [...OPENCODE_VOCABULARY.tools, { names: patterns, kind: "other", categories: ["mcp"], paths } as const];
  return { ...OPENCODE_VOCABULARY, tools };
}
