import type { Vocabulary } from "../../../evidence/vocabulary.ts";
import { names } from "../../../shell/command.ts";

/** They load instructions, keep the agent's own schedule, or talk to the user. */
const HARMLESS = [
  ...names("SlashCommand ToolSearch AskUserQuestion EnterPlanMode ExitPlanMode ReportFindings StructuredOutput"),
  ...names("TaskStop KillShell KillBash CronCreate CronDelete CronList ScheduleWakeup ReadNotifications ListAgents"),
  ...names("ProposeSkills ProposeGoal PushNotification ShowOnboardingRolePicker OfferChromeSetup"),
];

/** The built-in tools of Claude Code, older names included. */
export const CLAUDE_VOCABULARY: Vocabulary = {
  tools: [
    { names: ["Bash"], kind: "shell", isEveryday: true },
    { names: ["PowerShell"], kind: "shell", isEveryday: true, isPowerShell: true },
    { names: ["Monitor"], kind: "shell" },
    { names: names("Read NotebookRead"), kind: "read", isEveryday: true, lines: { first: "offset", count: "limit" } },
    { names: ["Grep"], kind: "search", isEveryday: true, printsLines: true },
    { names: names("Glob LS"), kind: "search", isEveryday: true },
    { names: names("Edit MultiEdit NotebookEdit"), kind: "edit", isEveryday: true, onlyUpdates: true },
    { names: ["Write"], kind: "edit", isEveryday: true },
    { names: names("Agent Task"), kind: "delegate", prompt: ["prompt"] },
    { names: ["SendMessage"], kind: "delegate", prompt: ["message"] },
    { names: names("Workflow TeamCreate TeamDelete"), kind: "delegate" },
    { names: ["BashOutput"], kind: "poll" },
    { names: ["TaskOutput"], kind: "poll", pollsSubagents: true },
    { names: names("WebFetch WebSearch"), kind: "web" },
    { names: ["LSP"], kind: "lsp", paths: ["filePath"], operation: ["operation"] },
    { names: names("TodoWrite TodoRead TaskCreate TaskGet TaskUpdate TaskList"), kind: "plan", isEveryday: true },
    { names: names("EnterWorktree ExitWorktree"), kind: "other", categories: ["file-write"] },
    { names: ["RemoteTrigger"], kind: "other", categories: ["shell", "web"] },
    {
      names: names("Artifact Projects"),
      kind: "other",
      categories: ["web"],
      paths: names("file_path file_paths local_path"),
    },
    { names: ["Skill"], kind: "other", skill: ["skill"] },
    { names: HARMLESS, kind: "other" },
    { names: ["mcp__*jev__jev_code_search"], kind: "search", paths: ["path"] },
    { names: names("mcp__* ListMcpResources* ReadMcpResource* RefreshMcpTools"), kind: "other", categories: ["mcp"] },
  ],
  fields: {
    paths: names("file_path notebook_path path"),
    command: ["command"],
    // Not Claude Code's own: the adapter adds it once the agent has changed folder.
    directory: ["workdir"],
    timeout: "timeout",
    content: ["content"],
    replacement: { list: "edits", before: "old_string", after: "new_string" },
    pattern: ["pattern"],
    glob: ["glob"],
    background: "run_in_background",
  },
  toolSearch: "ToolSearch",
  steeringTools: names("Skill EnterPlanMode ExitPlanMode"),
  outputFiles: /[/\\](?:tool-results[/\\]|tasks[/\\]\w+\.output$|\.claude[/\\]projects[/\\].*\.jsonl$)/,
};
