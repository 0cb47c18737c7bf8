import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { entryIn, withoutServer, withServer } from "../../src/setup/entry.ts";
import { MCP_CLIENTS, mcpClientNamed } from "../../src/setup/mcp-clients.ts";
import { CHECKOUT } from "../support/host.ts";

const LAUNCH = ["/opt/my node/node", "C:\\jev\\cli.js", "mcp"];

const CONFIGS = [
  ["claude", "nothing", ""],
  ["claude", "only a comment", "// note-1"],
  ["claude", "one line", '{"mcpServers":{"a":{"command":"a"}},"b":12345678901234567890}'],
  ["claude", "a null table", '{ "mcpServers": null /* note-1 */ }'],
  ["claude", "a repeated key", '{ "mcpServers": { "a": {} }, "mcpServers": { "b": {} } }'],
  ["claude", "an old entry", '{ "mcpServers": { "jev": {\n  "command": "old", // note-1\n  "env": { "A": "b" } } } }'],
  ["opencode", "comments and commas", '// note-1\n{\n\t"mcp": {\n\t\t"a": {}, // note-2\n\t},\n\t// note-3\n}\n'],
  ["codex", "no last newline", '# note-1\nmodel = "m" # note-2\n\n[mcp_servers.a]\ncommand = "a"'],
  ["codex", "an inline table", 'mcp_servers = { a = { command = "a" } } # note-1\n'],
  ["codex", "an empty inline table", "mcp_servers = {} # note-1\n"],
  ["codex", "dotted keys", 'mcp_servers.a.command = "a" # note-1\nat = 2020-01-01\nbig = 9007199254740993\n'],
  ["codex", "our header in a string", 'text = """\n[mcp_servers.jev]\n"""\n# [mcp_servers.jev] note-1\n'],
  ["codex", "an old entry", '[mcp_servers."jev"]\ncommand = "old" # note-1\n[mcp_servers.jev.env]\nA = "b"\n'],
  ["codex", "an old inline entry", '[mcp_servers]\njev = { command = "old" } # note-1\n'],
  ["codex", "an old dotted entry", '[mcp_servers]\njev.command = "old" # note-1\n'],
  ["claude", "comments in old arguments", '{ "mcpServers": { "jev": { "args": [ // note-1\n"a" /* note-2 */] } } }'],
  ["codex", "comments in old arguments", '[mcp_servers.jev]\nargs = [ # note-1\n  "a", # note-2\n]\n'],
  ["hermes", "comments in old arguments", "mcp_servers:\n  jev:\n    args:\n      # note-1\n      - a # note-2\n"],
  ["hermes", "old Mac line ends", "a: b # note-1\rc: d\r"],
  ["hermes", "only a comment", "# note-1\n"],
  ["hermes", "an empty key", "mcp_servers: # note-1\nmodel: m # note-2\n"],
  ["hermes", "a flow table", "mcp_servers: {} # note-1\n"],
  ["hermes", "other servers", "# note-1\nmcp_servers:\n  a:\n    args:\n    - x # note-2\n# note-3\nmode: 0755\n"],
  ["hermes", "an old entry", "mcp_servers:\n  jev:\n    command: old # note-1\n    env:\n      A: b\n"],
  ["hermes", "a null table", "mcp_servers: null # note-1\nmodel: m\n"],
  ["hermes", "a table of ~", "mcp_servers: ~\n"],
  ["hermes", "a null entry", "mcp_servers:\n  jev: Null # note-1\n"],
  ["hermes", "null fields", "mcp_servers:\n  jev:\n    url: null\n    args: ~\n"],
  ["hermes", "a null file", "---\nnull\n"],
  ["claude", "a null entry", '{ "mcpServers": { "jev": null } }'],
  ["claude", "null fields", '{ "mcpServers": { "jev": { "url": null, "args": null } } }'],
  ["opencode", "a null table", '{ "mcp": null }'],
];

test.each(CONFIGS)("%s, %s: the server goes in, comments stay, and a second edit changes nothing", (name, _, clean) => {
  const harness = mcpClientNamed(name);
  for (const text of [clean, clean.replaceAll("\n", "\r\n")]) {
    const edited = withServer(harness, text, LAUNCH);
    expect(entryIn(harness, edited)).toMatchObject({ launch: LAUNCH, isRemote: false });
    expect(edited.match(/note-\d/g)).toEqual(text.match(/note-\d/g));
    expect(withServer(harness, edited, LAUNCH)).toBe(edited);
    if (text.includes("\r\n")) expect(edited).not.toMatch(/(?<!\r)\n/);
  }
});

test.each([
  ["merged at the top", "base: &b\n  mcp_servers:\n    a: {command: a} # note-1\n<<: *b\n"],
  [
    "merged from a list, twice over",
    "x: &x {mcp_servers: {a: {command: a}}}\ny: &y {<<: *x}\nz: &z {k: v}\n<<: [*z, *y]\n",
  ],
  ["merged in place", "<<:\n  mcp_servers:\n    a: {command: a}\n"],
  ["merged into the table", "shared: &s\n  a: {command: a}\nmcp_servers:\n  <<: *s # note-1\n"],
  ["an alias", "shared: &s\n  a: {command: a}\nmcp_servers: *s # note-1\n"],
  ["an anchor for another place", "mcp_servers: &s\n  a: {command: a} # note-1\nprofile:\n  mcp_servers: *s\n"],
  ["a merged null", "base: &b {mcp_servers: null}\n<<: *b\n"],
  ["an anchored null", "mcp_servers: &none null\nother: *none\n"],
  ["a merged old entry", "shared: &s\n  jev: {command: old, env: {A: b}}\nmcp_servers:\n  <<: *s\n"],
  ["an old entry that another extends", "mcp_servers:\n  jev: &j\n    command: old\n  a:\n    <<: *j\n"],
  [
    "an old command that others share",
    "mcp_servers:\n  jev: {command: &n node, args: [&p old]}\n  a: {command: *n, args: [*p, *n]}\n",
  ],
])("hermes, servers that are %s: a YAML 1.1 reader sees only our entry change", (_, text) => {
  const read = (yaml) => parse(yaml, { version: "1.1" });
  const before = read(text);
  const edited = withServer(mcpClientNamed("hermes"), text, ["jev", "mcp"]);
  const jev = { ...before.mcp_servers?.jev, command: "jev", args: ["mcp"] };
  expect(read(edited)).toEqual({ ...before, mcp_servers: { ...before.mcp_servers, jev } });
  expect(edited.match(/note-\d/g)).toEqual(text.match(/note-\d/g));
  expect(withServer(mcpClientNamed("hermes"), edited, ["jev", "mcp"])).toBe(edited);
});

test.each([
  ["enabled: no", true],
  ["enabled: False", true],
  ["enabled: yes", false],
])("hermes, an entry with %s is turned off: %s", (line, isDisabled) => {
  expect(entryIn(mcpClientNamed("hermes"), `mcp_servers:\n  jev:\n    ${line}\n`)).toMatchObject({ isDisabled });
});

test("a comment stays beside its own key", () => {
  expect(withServer(mcpClientNamed("generic"), '{\n    "a": 1 // about a\n}\n', ["jev", "mcp"])).toBe(`{
    "a": 1, // about a
    "mcpServers": {
        "jev": {
            "command": "jev",
            "args": ["mcp"]
        }
    }
}
`);
});

test("YAML values keep their spelling, which decides what a YAML 1.1 reader makes of them", () => {
  const text = "mode: 0755\nflag: on\nquoted: 'on'\nnone: ~\nbase: &b\n  a: 1\nmerged:\n  <<: *b\nlist:\n- 1e3\n";
  expect(withServer(mcpClientNamed("hermes"), text, LAUNCH).slice(0, text.length)).toBe(text);
});

test.each([
  ["claude", '{\n  "key": sk-secret\n}', "line 2: broken JSONC"],
  ["claude", "[]", "the file should hold keys and values"],
  ["opencode", '{ "mcp": [] }', "mcp should hold keys and values"],
  ["codex", "a = 1\nkey = sk-secret\n", "line 2: broken TOML"],
  ["hermes", "a: 1\na: sk-secret\n", "line 2: broken YAML (duplicate key)"],
])("%s refuses %j by its place, without quoting it", (name, text, message) => {
  const edit = () => withServer(mcpClientNamed(name), text, LAUNCH);
  expect(edit).toThrow(message);
  expect(edit).not.toThrow("sk-secret");
});

test("any path reads back as it was given, in every format", () => {
  const part = fc.string({ unit: "grapheme", minLength: 1 });
  fc.assert(
    fc.property(fc.constantFrom(...MCP_CLIENTS), part, part, (harness, command, script) => {
      const launch = [command, script, "mcp"];
      expect(entryIn(harness, withServer(harness, "", launch)).launch).toEqual(launch);
    }),
    { seed: 6 },
  );
});

test.each(MCP_CLIENTS)("the example for $name is what `jev add --command jev` writes", (harness) => {
  const example = join(CHECKOUT, "integrations", harness.name, `example${extname(harness.snippet)}`);
  expect(readFileSync(example, "utf8")).toBe(withServer(harness, "", ["jev", "mcp"]));
});

test.each(CONFIGS)("%s: the server can be taken out again of %s, and all else stays", (name, _what, config) => {
  const client = mcpClientNamed(name);
  for (const text of [config, config.replaceAll("\n", "\r\n")]) {
    const left = withoutServer(client, withServer(client, text, LAUNCH)) ?? "";
    expect(entryIn(client, left)).toBeUndefined();
    const { [client.table]: servers, ...others } = client.format.parse(text) ?? {};
    const { jev: _ours, ...theirs } = servers ?? {};
    const wanted = Object.keys(theirs).length > 0 ? { ...others, [client.table]: theirs } : others;
    expect(client.format.parse(left) ?? {}).toEqual(wanted);
    if (!/jev|null|: #|\{\} #/.test(text)) expect(left.match(/note-\d/g)).toEqual(text.match(/note-\d/g));
  }
});

test.each([
  ["claude", '{\n  "mcpServers": {\n    "a": {}\n  }\n}\n'],
  ["opencode", '{\n  "model": "m"\n}\n'],
  ["codex", 'model = "m"\n'],
  ["hermes", "model: m\n"],
])("%s: adding and removing gives back the very same file", (name, text) => {
  const client = mcpClientNamed(name);
  expect(withoutServer(client, withServer(client, text, LAUNCH))).toBe(text);
  expect(withoutServer(client, withServer(client, "", LAUNCH))).toBeUndefined();
});

test.each([
  [{ servers: { a: {} } }, { servers: { a: {}, jev: { type: "local", command: LAUNCH } } }],
  [
    { servers: { type: "local" } },
    { servers: { type: "local" }, jev: { type: "local", command: LAUNCH, enabled: true } },
  ],
])("OpenCode's mcp %j gains the server where it keeps the others", (mcp, expected) => {
  const client = mcpClientNamed("opencode");
  const added = withServer(client, JSON.stringify({ mcp }), LAUNCH);
  expect(JSON.parse(added).mcp).toEqual(expected);
  expect(entryIn(client, added).launch).toEqual(LAUNCH);
  expect(JSON.parse(withoutServer(client, added)).mcp).toEqual(mcp);
});
