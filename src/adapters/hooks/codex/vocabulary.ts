import type { Vocabulary } from "../../../evidence/vocabulary.ts";
import { names } from "../../../shell/command.ts";

/** The built-in tools of Codex. Its hooks call every shell tool `Bash`, and saved sessions keep the model's name for it. */
export const CODEX_VOCABULARY: Vocabulary = {
  tools: [
    { names: names("Bash exec_command shell shell_command local_shell"), kind: "shell", isEveryday: true },
    { names: ["apply_patch"], kind: "edit", isEveryday: true, patch: names("command input patch") },
    { names: ["view_image"], kind: "read" },
    { names: ["write_stdin"], kind: "other", categories: ["shell"], isEveryday: true, keys: ["chars"] },
    { names: names("exec js_repl"), kind: "script", isEveryday: true },
    { names: ["wait"], kind: "poll" },
    { names: ["*wait_agent"], kind: "poll", pollsSubagents: true },
    {
      names: names("Agent *spawn_agent send_input *send_message *followup_task"),
      kind: "delegate",
      prompt: ["message"],
    },
    { names: names("web_search web_run"), kind: "web" },
    { names: names("update_plan create_goal get_goal update_goal"), kind: "plan", isEveryday: true },
    { names: names("tool_search list_agent_models request_user_input* request_permissions sleep"), kind: "other" },
    { names: names("*close_agent *resume_agent *list_agents *interrupt_agent"), kind: "other" },
    { names: ["mcp__jev__jev_code_search"], kind: "search", paths: ["path"] },
    { names: names("mcp__* list_mcp_resource* read_mcp_resource"), kind: "other", categories: ["mcp"] },
  ],
  fields: { paths: ["path"], command: ["command", "cmd"], directory: ["workdir"], code: ["code"] },
  toolSearch: "tool_search",
  outputFiles: /[/\\]\.codex[/\\]sessions[/\\]/,
};
