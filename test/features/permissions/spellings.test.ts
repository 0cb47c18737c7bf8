import { expect, it } from "vitest";
import { callsIn } from "../../../src/adapters/pi/messages.ts";
import { invokedCall } from "../../../src/adapters/pi/vocabulary.ts";
import { parseAction } from "../../../src/evidence/action.ts";
import { load, PRESETS, preset, project, verdict } from "./project.ts";

const denied = ["private", "@types", "@later", "scope", "my notes", "it\u2019s", "Shot 1\u202FPM.png", "~/.ssh"];
const rules = { ...Object.fromEntries(denied.map((path) => [path, "denied"])), vendor: "read-only" };
const names = [
  "@types/a.d.ts",
  "types/a.d.ts",
  "@scope/a",
  "scope/a",
  "my notes/a",
  "it\u2019s/a",
  "Shot 1\u202FPM.png",
];
const files = Object.fromEntries([...names, "not private"].map((name) => [name, "x"]));
const place = project({ ...files, [PRESETS]: { presets: [preset("p", rules), preset("look", {}, ["file-write"])] } });
const permissions = await load(place);

it.each([
  ["read", { path: "@types/a.d.ts" }, "deny"],
  ["write", { path: "@later/a" }, "deny"],
  ["read", { path: "types/a.d.ts" }, "pass"],
  ["read", { path: "@scope/a" }, "pass"],
  ["read", { path: "@private/a" }, "deny"],
  ["read", { path: "my\u00A0notes/a" }, "deny"],
  ["write", { path: "my\u3000notes/new" }, "deny"],
  ["read", { path: "./my\\ notes/a" }, "deny"],
  ["read", { path: "it's/a" }, "deny"],
  ["read", { path: "Shot 1 PM.png" }, "deny"],
  ["read", { path: ":./private/a" }, "deny"],
  ["read", { path: "~.ssh/id" }, "deny"],
  ["read", { path: "Shot 1\u202FPM.png:raw:1-5" }, "deny"],
  ["read", { path: "src/a.ts;private/a" }, "deny"],
  ["read", { path: "src/a.ts:1-2, my notes/a:3" }, "deny"],
  ["grep", { path: "src private" }, "deny"],
  ["glob", { path: "src/*.ts;private/*" }, "deny"],
  ["grep", { path: '["src", "private"]' }, "deny"],
  ["read", { path: "src/a.ts;docs/guide.md" }, "pass"],
  ["read", { path: "not private" }, "pass"],
  ["edit", { path: "src/a.ts", edits: [{ op: "update", rename: "vendor/a.ts" }] }, "deny"],
  ["edit", { input: "*** Begin Patch\r\n*** Edit File: vendor/lib.js\r\n" }, "deny"],
  ["lsp", { action: "rename_file", file: "src/a.ts", new_name: "vendor/a.ts" }, "deny"],
])("%s %j: %s", (tool, input, expected) => expect(verdict(permissions, tool, input)).toBe(expected));

it("follows a host that looks for a missing file by its ending", async () => {
  const omp = await load({ ...place, findsByEnding: true });
  const read = (rules, path) => verdict(rules, "read", { path });
  expect([read(omp, "shared/b:1-2"), read(omp, "guide.md"), read(permissions, "shared/b")]).toEqual([
    "deny",
    "pass",
    "pass",
  ]);
});

it("follows a host that drops the @", async () => {
  expect(verdict(await load({ ...place, dropsAt: true }), "read", { path: "@scope/a" })).toBe("deny");
});

it.each([
  ["del vendor\\lib.js", "deny"],
  ["ls; RD -Recurse -Force vendor", "deny"],
  ["Remove-Item src\\a.ts, vendor\\lib.js", "deny"],
  ["Set-Content -value x -path vendor\\a", "deny"],
  ["Set-Content -Enc utf8 -LiteralPath:vendor\\a x", "deny"],
  ["'x' | Out-File -Append -FilePath vendor\\a", "deny"],
  ["ni -ItemType File -Path . -Name vendor\\a", "deny"],
  ["Copy-Item -Destination vendor\\a -Path src\\a.ts", "deny"],
  ["ren vendor\\lib.js b.js", "deny"],
  ["Set-Location -Path vendor; clc lib.js", "deny"],
  ["type private\\a", "deny"],
  ["sls token private\\a", "deny"],
  ["gc $env:USERPROFILE\\.ssh\\id", "deny"],
  ["Set-Content src\\b.ts vendor", "pass"],
  ["Copy-Item -Destination src\\b.js -Path vendor\\lib.js", "pass"],
  ["gc vendor\\lib.js -Tail 5 | sls private", "pass"],
  ["git commit -m 'a; del vendor'", "pass"],
])("PowerShell's %s: %s", (command, expected) =>
  expect(verdict(permissions, "powershell", { command })).toBe(expected),
);

it("takes a write to one of omp's devices for the tool that it names", async () => {
  const look = await load(place, { session: { id: "s", forkedWith: "look" } });
  const device = (path, content) => invokedCall({ id: "1", tool: "write", input: { path, content } });
  const judged = (rules, { tool, input }) => verdict(rules, tool, input);
  expect(judged(look, device("xd://web_search", '{"query":"a"}'))).toBe("pass");
  expect(judged(look, device("xd://ast_edit", '{"paths":["src/a.ts"]}'))).toBe("deny");
  expect(judged(permissions, device("xd://ast_grep", '{"path":"private"}'))).toBe("deny");
  expect(judged(permissions, device("proc://1", "cat private/a\n"))).toBe("deny");

  const paths = ["xd://todo", "agent://a", "local://plan.md", "a.ts"];
  const saved = callsIn(paths.map((path) => ({ type: "toolCall", id: path, name: "write", arguments: { path } })));
  expect(saved.map((call) => parseAction(call, place).changesFiles)).toEqual([false, false, false, true]);
});
