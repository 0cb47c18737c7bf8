import type { ToolCall } from "../../evidence/call.ts";
import type { Vocabulary } from "../../evidence/vocabulary.ts";
import { isRecord, parseJson } from "../../lib/files/parse.ts";
import { names } from "../../shell/command.ts";

/** The built-in tools of pi, senpi, OmO and omp. */
export const PI_VOCABULARY: Vocabulary = {
  tools: [
    { names: ["read"], kind: "read", isEveryday: true },
    { names: names("look_at read_video"), kind: "read" },
    { names: names("grep find ls glob"), kind: "search", isEveryday: true },
    { names: names("ast_grep ast_grep_search"), kind: "search" },
    { names: names("write edit multiedit apply_patch"), kind: "edit", isEveryday: true },
    { names: names("ast_edit ast_grep_replace"), kind: "edit" },
    { names: ["lsp_rename"], kind: "edit", categories: ["file-write", "lsp"] },
    { names: names("bash powershell"), kind: "shell", isEveryday: true },
    { names: ["monitor"], kind: "shell" },
    { names: names("eval codemode"), kind: "script", isEveryday: true },
    { names: ["bash_output"], kind: "poll", isEveryday: true },
    { names: names("wait background_output schedule_wakeup"), kind: "poll" },
    { names: names("task_output task_wait task_status task_get task_list"), kind: "poll" },
    { names: names("team_output team_wait team_status team_get team_list"), kind: "poll" },
    { names: names("web_search websearch web_fetch webfetch"), kind: "web" },
    { names: names("lsp lsp_*"), kind: "lsp" },
    { names: names("subagent hub task task_* team_*"), kind: "delegate" },
    { names: names("todo todo_write todowrite todo_read todoread"), kind: "plan", isEveryday: true },
    { names: names("create_goal get_goal set_goal update_goal complete_goal clear_goal"), kind: "plan" },
    { names: ["bash_input"], kind: "other", categories: ["shell"], isEveryday: true },
    { names: names("bash_resize kill_bash"), kind: "other", isEveryday: true },
    { names: names("interactive_bash debug python ssh"), kind: "other", categories: ["shell"] },
    { names: names("fetch browser"), kind: "other", categories: ["web"] },
    { names: names("mcp mcp_* *_mcp *_mcp_* external_directory"), kind: "other", categories: ["mcp"] },
  ],
  toolSearch: "tool_search",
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
