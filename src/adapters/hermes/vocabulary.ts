import type { Vocabulary } from "../../evidence/vocabulary.ts";
import { names } from "../../shell/command.ts";

/** They keep the agent's own notes, talk to the user, or only advise. */
const HARMLESS = [
  ...names("clarify memory skills_list tool_search tool_describe project_list close_terminal"),
  ...names("jev_route jev_record_execution jev_supervise jev_browser_step jev_model_route jev_shadow_compaction"),
];

/** The built-in tools of Hermes. */
export const HERMES_VOCABULARY: Vocabulary = {
  tools: [
    { names: ["read_file"], kind: "read", isEveryday: true, lines: { first: "offset", count: "limit" } },
    { names: names("vision_analyze video_analyze"), kind: "read", paths: names("image_url video_url") },
    { names: ["search_files"], kind: "search", isEveryday: true, printsLines: true },
    { names: names("write_file patch"), kind: "edit", isEveryday: true },
    { names: ["terminal"], kind: "shell", isEveryday: true },
    { names: ["execute_code"], kind: "script", isEveryday: true },
    // It also types into a job, which may be a shell.
    { names: ["process"], kind: "poll", categories: ["shell"], isEveryday: true, keys: ["data"] },
    { names: ["read_terminal"], kind: "poll" },
    { names: names("web_search web_extract x_search"), kind: "web" },
    { names: ["delegate_task"], kind: "delegate", prompt: names("goal context tasks.goal tasks.context") },
    { names: ["todo"], kind: "plan", isEveryday: true },
    { names: ["browser_*"], kind: "other", categories: ["web"] },
    { names: names("cronjob computer_use"), kind: "other", categories: ["shell"] },
    { names: ["skill_view"], kind: "other", paths: [], skill: ["name"] },
    { names: ["skill_manage"], kind: "other", categories: ["file-write"], paths: [] },
    { names: ["text_to_speech"], kind: "other", output: ["output_path"] },
    { names: HARMLESS, kind: "other", paths: [] },
    { names: ["mcp_*"], kind: "other", categories: ["mcp"], paths: names("path paths file_path source destination") },
  ],
  fields: {
    paths: ["path"],
    command: ["command"],
    directory: ["workdir"],
    timeout: "timeout",
    code: ["code"],
    patch: ["patch"],
    content: ["content"],
    replacement: { before: "old_string", after: "new_string" },
    pattern: ["pattern"],
    glob: ["file_glob"],
    background: "background",
  },
  toolSearch: "tool_search",
  steeringTools: ["skill_view"],
  // Hermes is lax about the spaces in a header, and has one of its own for a move.
  patchHeaders: [
    /^\*\*\*[ \t]*(?:Add|Update|Delete)[ \t]+File:[ \t]*(\S.*)$/gm,
    /^\*\*\*[ \t]*Move[ \t]+File:[ \t]*(\S.*?) ?->/gm,
    /^\*\*\*[ \t]*Move[ \t]+File:.+?->[ \t]*(\S.*)$/gm,
  ],
  outputFiles: /[/\\]hermes-results[/\\]/,
};
