import type { ToolCall } from "../../evidence/call.ts";
import type { Vocabulary } from "../../evidence/vocabulary.ts";
import { isRecord, parseJson } from "../../lib/files/parse.ts";
import { names } from "../../shell/command.ts";

const PATHS = names("path paths file_path file_paths filePath file");
const EDITED_PATHS = [...PATHS, ...PATHS.map((field) => `edits.${field}`), "edits.rename"];

/** They keep the agent's own notes, plans and terminals, or talk to the user. */
const HARMLESS = [
  "tool_search",
  ...names("ask think yield advise goal checkpoint rewind context_notes new_context"),
  ...names("recall reflect retain learn memory_edit vibe_wait vibe_list vibe_kill"),
  // omp's devices: these settle a plan, or an edit that was checked when it was staged.
  ...names("xd propose resolve reject report_issue"),
];

/** The built-in tools of pi, senpi, OmO and omp. */
export const PI_VOCABULARY: Vocabulary = {
  tools: [
    { names: ["read"], kind: "read", isEveryday: true, lines: { first: "offset", count: "limit" } },
    { names: names("look_at read_video"), kind: "read" },
    { names: ["grep"], kind: "search", isEveryday: true, printsLines: true },
    { names: names("find ls glob"), kind: "search", isEveryday: true },
    { names: names("ast_grep ast_grep_search"), kind: "search", printsLines: true },
    { names: ["edit"], kind: "edit", isEveryday: true, paths: EDITED_PATHS, onlyUpdates: true },
    { names: names("write multiedit apply_patch"), kind: "edit", isEveryday: true, paths: EDITED_PATHS },
    { names: names("ast_edit ast_grep_replace"), kind: "edit", takesGlobs: true },
    { names: ["lsp_rename"], kind: "edit", categories: ["file-write", "lsp"], changesOthers: true },
    { names: ["bash"], kind: "shell", isEveryday: true },
    { names: ["powershell"], kind: "shell", isEveryday: true, isPowerShell: true },
    { names: ["monitor"], kind: "shell" },
    { names: names("eval codemode"), kind: "script", isEveryday: true },
    { names: ["bash_output"], kind: "poll", isEveryday: true },
    { names: names("wait background_output schedule_wakeup"), kind: "poll" },
    { names: names("task_output task_wait task_status task_get task_list"), kind: "poll", pollsSubagents: true },
    { names: names("team_output team_wait team_status team_get team_list"), kind: "poll", pollsSubagents: true },
    { names: names("web_search websearch web_fetch webfetch"), kind: "web" },
    {
      names: names("lsp lsp_*"),
      kind: "lsp",
      operation: ["action"],
      move: { operation: "rename_file", to: "new_name" },
    },
    { names: names("task subagent team_create"), kind: "delegate", prompt: ["prompt", "tasks.prompt"] },
    { names: ["task_send"], kind: "delegate", prompt: ["message"] },
    { names: names("hub task_* team_*"), kind: "delegate" },
    { names: names("todo todo_write todowrite todo_read todoread"), kind: "plan", isEveryday: true },
    { names: names("create_goal get_goal set_goal update_goal complete_goal clear_goal"), kind: "plan" },
    { names: ["bash_input"], kind: "other", categories: ["shell"], isEveryday: true, keys: ["input"] },
    { names: names("bash_resize kill_bash"), kind: "other", isEveryday: true },
    { names: names("interactive_bash debug python ssh"), kind: "other", categories: ["shell"] },
    { names: names("security_scan vibe_spawn vibe_send"), kind: "other", categories: ["shell"] },
    { names: names("fetch browser"), kind: "other", categories: ["web"] },
    { names: ["github"], kind: "other", categories: ["shell", "web"] },
    { names: ["manage_skill"], kind: "other", categories: ["file-write"] },
    { names: names("generate_image tts"), kind: "other", output: ["output_path"] },
    { names: HARMLESS, kind: "other" },
    {
      names: names("mcp mcp_* *_mcp *_mcp_* external_directory"),
      kind: "other",
      categories: ["mcp"],
      paths: [...PATHS, "source", "destination"],
    },
  ],
  fields: {
    paths: PATHS,
    command: ["command"],
    directory: ["cwd", "workdir"],
    timeout: "timeout",
    code: ["code"],
    patch: ["input", "patch"],
    content: ["content"],
    replacement: { list: "edits", before: "oldText", after: "newText" },
    pattern: ["pattern"],
    glob: ["glob"],
    background: "run_in_background",
  },
  toolSearch: "tool_search",
  // opencode-contexty's list. Extensions may bring these.
  steeringTools: names("skill batch plan_enter plan_exit"),
  // omp's `edit` opens each file's section with `[PATH#HASH]`, and moves the file with `MV PATH`.
  patchHeaders: [/^\[(.+)#\w{1,64}\][ \t]*$/gm, /^MV[ \t]+["']?([^"'\r\n]+)["']?[ \t]*$/gm],
  lineSelector: /^(.+):(\d+)-(\d+)$/,
  respellings: [
    [/^"(.*)"$/s, "$1"],
    // omp takes a header of its own output for the path in it, and drops a stray colon.
    [/^\[(.+)#\w{1,64}\]$/, "$1"],
    [/^:(?=[/\\~.]|[a-z]:)/i, ""],
    [/^~(?=[^/\\])/, "~/"],
    [/\\([ \t"'(){}[\]])/g, "$1"],
    [/\\/g, "/"],
    // After a colon, omp reads lines, a member of an archive or a table of a database.
    [/(?<=..):(?![/\\]).*$/s, ""],
    [/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " "],
    // The rest is how macOS names files.
    [/ (AM|PM)\./gi, "\u202F$1."],
    [/'/g, "\u2019"],
  ],
  pathSeparators: [/;/, /,/, /\s/, /[;,\s]/],
  fileUrls: /^conflict:/,
  outputUrls: /^(artifact|agent):/,
  outputFiles: /[/\\](\w+-(bash|output|powershell)-\w+\.log$|(senpi-task|agent[/\\]sessions)[/\\])/,
  addedLines:
    /^(\(no output\)|No matches found|Command exited with code \d+|\[(Showing (lines|last) |\d+ matches limit |Some lines truncated).*\])$/,
};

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
