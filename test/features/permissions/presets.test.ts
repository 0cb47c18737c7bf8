import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { parsePresets } from "../../../src/features/permissions/preset.ts";
import { addStarter, STARTERS } from "../../../src/features/permissions/starters.ts";
import { damaged, SEEDED } from "../../faults/arbitraries.ts";
import { jev } from "../../support/cli.ts";
import { GUARDED, load, PRESETS, preset, project, verdict } from "./project.ts";

const GLOBAL = "~/.omo/jev-plugin.jsonc";
const presets = ["a", "b", "c", "d"].map((name) => preset(name));
const chosen = { [PRESETS]: { activePreset: "b", presets } };
const byDefault = (name) => ({ acpm: { defaultPreset: name } });

it.each([
  ["the first", { [PRESETS]: { presets } }, "a"],
  ["activePreset", chosen, "b"],
  ["defaultPreset", { ...chosen, [GLOBAL]: byDefault("c") }, "c"],
  ["the user's, without consent", { ...chosen, [GLOBAL]: byDefault("c"), "contexty.config.json": byDefault("a") }, "c"],
  ["defaultPreset, beside a fault", { ...chosen, [GLOBAL]: { ...byDefault("c"), limits: { timeoutMs: "5" } } }, "c"],
  [
    "the session's",
    { ...chosen, [GLOBAL]: byDefault("c"), ".contexty/sessions/s/active-preset.json": { presetName: "d" } },
    "d",
  ],
  ["as saved on Windows", { [PRESETS]: '\ufeff{\r\n// ours\r\n"presets": [{ "name": "a" },],\r\n}' }, "a"],
])("chooses %s", async (_, files, name) => {
  expect((await load(project(files), { session: { id: "s" } })).active?.preset.name).toBe(name);
});

it.each([
  [{ [PRESETS]: '{\n"presets": [' }, /permissions\.json:2: broken/],
  [{ [PRESETS]: "" }, /empty/],
  [{ [PRESETS]: { presets: [{ name: "a", folderPermisions: [] }] } }, /json:5: .*folderPermisions/],
  [{ [PRESETS]: { presets: [preset("a", { x: "deny" })] } }, /access.*"denied"/],
  [{ [PRESETS]: '{ "presets": [], "presets": [] }' }, /twice/],
  [{ [PRESETS]: { presets: [preset("a"), preset("a")] } }, /two presets/],
  [{ ...chosen, [GLOBAL]: byDefault("z") }, /no preset "z".*a, b, c, d.*acpm\.defaultPreset/],
  [{ [GLOBAL]: byDefault("no-secrets") }, /jev permissions add no-secrets.*or remove acpm\.defaultPreset from/],
  [{ ...chosen, [GLOBAL]: '{ "acpm": { ' }, /may hide acpm\.defaultPreset/],
])("fails closed on %j", async (files, mend) => {
  const permissions = await load(project(files));
  expect(permissions.problem).toMatch(mend);
  expect(permissions.mayRead(join(permissions.place.cwd, "src/a.ts"))).toBe(false);
  expect(verdict(permissions, "bash", { command: "ls" })).toBe("deny");
  expect(["read", "write"].map((tool) => verdict(permissions, tool, { path: PRESETS }))).toEqual(["pass", "ask"]);
});

it("holds a parent's preset in another worktree", async () => {
  const file = join(project({ [PRESETS]: { presets: [GUARDED] } }).cwd, PRESETS);
  const child = await load(project({}), { inherited: { pid: 1, file, preset: "guarded" } });
  expect(verdict(child, "read", { path: "private/a" })).toBe("deny");
});

it.each(["", ","])("adds starters, and keeps presets and comments (%j)", async (comma) => {
  const mine = `{\n  // ours\n  "presets": [\n    { "name": "open" }${comma} // mine\n  ]\n}\n`;
  const place = project({ [PRESETS]: mine });
  for (const { name } of STARTERS) expect((await addStarter(place.cwd, name)).added).toBe(name !== "open");
  await addStarter(place.cwd, "no-secrets", { activate: true });
  expect(readFileSync(join(place.cwd, PRESETS), "utf8")).toMatch(/\/\/ ours\n[\s\S]*\{ "name": "open" \}, \/\/ mine\n/);
  const permissions = await load(place);
  const paths = [".env", "api/.env.local", "api/.env.example", "src/env.ts"];
  expect(paths.map((path) => verdict(permissions, "read", { path })).join()).toBe("deny,deny,pass,pass");
});

const firstStarter = preset("no-secrets", {
  ...Object.fromEntries(
    "**/.env **/.env.* *.pem *.key ~/.ssh ~/.aws ~/.gnupg ~/.netrc".split(" ").map((path) => [path, "denied"]),
  ),
  "**/.env.{example,sample,template}": "read-write",
  "api/.env.dist": "denied",
});

it.each([
  ["as it is written now", STARTERS[0], []],
  ["as it was first written, with a rule of the user's", firstStarter, ["api/.env.dist"]],
])("no-secrets tells samples from secrets, %s", async (_, starter, own) => {
  const permissions = await load(project({ [PRESETS]: { presets: [starter] } }));
  const open = ".env.example .env.dist .env.local.example web/.env.test.sample example.env src/config.env.ts".split(
    " ",
  );
  const denied = [...".env .env.local prod.env deploy/.prod.env .env.example.local .env.dist.key".split(" "), ...own];
  expect([...open, ...denied].filter((path) => verdict(permissions, "read", { path }) !== "pass")).toEqual(denied);
  for (const command of ["grep -rn process.env src", "jq .env a.json", 'node -e "console.log(process.env)"'])
    expect(verdict(permissions, "bash", { command }), command).toBe("pass");
});

it("jev acpm adds, lists and switches, and jev doctor finds a fault", async () => {
  const place = project({});
  expect((await jev(["acpm", "add", "review"], place)).stdout).toContain("* review");
  await addStarter(place.cwd, "open");
  const env = { JEV_ACPM_PARENT: JSON.stringify({ pid: 1, file: join(place.cwd, PRESETS), preset: "review" }) };
  const [unknown, byAgent, doctor] = await Promise.all([
    jev(["acpm", "switch", "z"], place),
    jev(["acpm", "switch", "open"], { ...place, env }),
    jev(["doctor", "--json"], project({ [PRESETS]: "{" })),
  ]);
  expect(unknown).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("review, open") });
  expect(byAgent).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("/jev permissions switch") });
  expect(JSON.parse(doctor.stdout).checks).toContainEqual(
    expect.objectContaining({ name: "presets", status: "error" }),
  );
  expect((await jev(["acpm", "switch", "open"], place)).exitCode).toBe(0);
  expect((await load(place)).active?.preset.name).toBe("open");
});

it("gives any damaged file either all of its rules or a message with its line", () => {
  const sound = { version: 1, presets: [{ name: "a", folderPermissions: [{ path: "keys", access: "denied" }] }] };
  const property = fc.property(damaged(sound), (file) => {
    let read: ReturnType<typeof parsePresets>;
    try {
      read = parsePresets(JSON.stringify(file, null, 2), "p.json");
    } catch (error) {
      return void expect(error.message).toMatch(/^p\.json:\d+: .+\.$/s);
    }
    const rules = ({ presets }) => presets.flatMap(({ folderPermissions = [] }) => folderPermissions).length;
    expect(rules(read)).toBe(rules(file));
  });
  fc.assert(property, SEEDED);
});
