import { describe, expect, it } from "vitest";
import { PI_VOCABULARY } from "../../src/adapters/pi/vocabulary.ts";
import { parseAction } from "../../src/evidence/action.ts";
import { toolKind } from "../../src/evidence/vocabulary.ts";
import { posixPaths } from "../support/platform.ts";

const act = (tool, input) =>
  posixPaths(parseAction({ id: "1", tool, input }, { cwd: "/p", home: "/home/user", vocabulary: PI_VOCABULARY }));
const PATCH = "*** Begin Patch\r\n*** Update File: a.ts\r\n*** Move to: b.ts\r\n+*** Add File: no\r\n*** End Patch";

it.each(
  Object.entries({
    read: "read look_at",
    search: "grep glob ls",
    edit: "write apply_patch ast_edit lsp_rename",
    shell: "bash powershell monitor",
    script: "eval codemode",
    poll: "bash_output task_output",
    web: "web_search webfetch",
    lsp: "lsp lsp_diagnostics",
    delegate: "task team_create",
    plan: "todo update_goal",
    other: "mcp__github__read constructor tool_search",
  }),
)("knows the %s tools", (kind, tools) => {
  for (const tool of tools.split(" ")) expect(toolKind(PI_VOCABULARY, tool), tool).toBe(kind);
});

describe("file tools", () => {
  it.each([
    ["read", { path: "@src/../a.ts" }, { reads: ["/p/a.ts"], changesFiles: false }],
    ["write", { path: "~/a.ts" }, { writes: ["/home/user/a.ts"], changesFiles: true }],
    ["grep", { pattern: "x" }, { reads: ["/p"] }],
    ["apply_patch", { input: PATCH }, { writes: ["/p/a.ts", "/p/b.ts"] }],
    ["edit", { input: "[app/[id].ts#A1B2]\n+x" }, { writes: ["/p/app/[id].ts"] }],
    ["edit", { path: 7 }, { writes: [], unresolved: ["edit"], changesFiles: true }],
    ["eval", { code: "await Bun.write('a', 'b')" }, { changesFiles: true }],
    ["bash", { command: "rm a", cwd: "api" }, { writes: ["/p/api/a"] }],
    [
      "bash",
      { command: "cat a a; rm $X; echo 'open" },
      { reads: ["/p/a"], unresolved: [expect.stringContaining("syntax"), "$X"] },
    ],
    ["bash", { command: "a;".repeat(1001) }, { unresolved: [expect.stringContaining("commands")] }],
    ["powershell", { command: "cd src\\api; Remove-Item a.ts 2>$null" }, { writes: ["/p/src/api/a.ts"] }],
  ])("%s %j", (tool, input, expected) => expect(act(tool, input)).toMatchObject(expected));
});
