import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { stripComments } from "jsonc-parser";
import { expect, test } from "vitest";
import { parseLayer } from "../../src/config/layer.ts";
import { merge } from "../../src/config/merge.ts";
import { defaultConfig } from "../../src/config/schema.ts";
import { newFileText } from "../../src/config/template.ts";
import { has } from "../support/platform.ts";
import { put, scratch } from "./scratch.ts";

const SECRET = `sk-${"a1B2".repeat(6)}`;

test("a first start creates a private file that shows every section, and a second leaves it", async () => {
  const { load, globalFile, cwd } = scratch();
  const first = await load();
  expect(first).toEqual({
    config: { ...defaultConfig(), mode: "advise" },
    valid: true,
    presetProblems: [],
    warnings: [],
    files: [globalFile],
  });
  const created = statSync(globalFile);
  if (has("file modes")) expect(created.mode & 0o777).toBe(0o600);
  const written = JSON.parse(stripComments(readFileSync(globalFile, "utf8")));
  const hidden = Object.keys(defaultConfig()).filter((key) => !(key in written));
  expect(hidden).toEqual(["experimentalCua"]);
  const folderTime = statSync(dirname(globalFile)).mtimeMs;
  expect(await load()).toEqual(first);
  expect(statSync(dirname(globalFile)).mtimeMs).toBe(folderTime);
  expect(readdirSync(cwd)).toEqual([".git"]);
});

test("a new file leaves contexty.config.json's values in force", async () => {
  const { load, home } = scratch();
  const theirs = {
    dcp: { enabled: true, compress: { permission: "deny" } },
    tls: { enabled: false },
    acpm: { defaultPreset: "review" },
    aasm: { mode: "active" },
  };
  put(join(home, ".config/opencode/contexty.config.json"), JSON.stringify(theirs));
  await load();
  expect(await load()).toMatchObject({ config: theirs, warnings: [] });
});

test("each commented key of a new file can be uncommented alone, and holds its default", () => {
  const text = newFileText();
  const commented = [...text.matchAll(/\/\/ (?="\w+": )/g)];
  expect(commented.length).toBeGreaterThan(10);
  for (const { index } of commented) {
    const { entries, problems } = parseLayer(text.slice(0, index) + text.slice(index + 3), "new", "global");
    expect([problems, merge(entries)]).toEqual([[], { ...defaultConfig(), mode: "advise" }]);
  }
});

test("without maintain nothing is written", async () => {
  const { load, home } = scratch();
  expect(await load({ maintain: false })).toMatchObject({ config: { mode: "advise" }, files: [] });
  expect(readdirSync(home)).toEqual([]);
});

test.runIf(has("file modes"))("a read-only home runs on a new file's settings, with a warning", async () => {
  const { load, home } = scratch();
  chmodSync(home, 0o555);
  expect(await load()).toMatchObject({
    config: { mode: "advise" },
    warnings: [expect.stringContaining("Could not create")],
  });
  expect(readdirSync(home)).toEqual([]);
});

test.each(["", "// nothing\n", "{}", '{"provider":{"respan-ai":{"endpoint":""}}}'])("%j means off", async (text) => {
  const { config, valid } = await scratch(text).load();
  expect(valid).toBe(true);
  expect(config).toStrictEqual(defaultConfig());
});

test("a byte-order mark, CRLF, comments and trailing commas change nothing", async () => {
  const { load } = scratch('\uFEFF// mine\r\n{\r\n\r\n"mode": "shadow", /* x */ "models": ["a",],\r\n}\r\n');
  expect((await load()).config).toEqual({ ...defaultConfig(), mode: "shadow", models: ["a"] });
});

test.each(
  [
    ['"limits": {"timeoutMs": "500"}', '"limits.timeoutMs": Invalid input: expected number'],
    ['"limits": {"stateChars": 16001}', "<=16000"],
    ['"limits": {"timeoutMS": 500}', 'unknown key "limits.timeoutMS"; did you mean "limits.timeoutMs"?'],
    ['"timeoutMs": 500', 'did you mean "limits.timeoutMs"'],
    ['"limits": 5', '"limits": expected an object'],
    ['"mode": "shadow"', '"mode" is set twice'],
    ['"__proto__": {"enabled": false}', 'unknown key "__proto__"'],
    ['"redactPatterns": ["ok+", "x*"]', '"redactPatterns[1]": this pattern can match the empty string'],
    ['"redactPatterns": ["\\\\b"]', "empty string"],
    ['"redactPatterns": ["(?=a)"]', "empty string"],
    [`"redactPatterns": ["${SECRET}("]`, "not a usable"],
    ['"redactPatterns": ["\\d+"]', "write a backslash as"],
    [`"${SECRET}": true`, "not shown"],
    [`"checks": [{"pattern": "a", "kind": "test", "${SECRET}": 1}]`, "valid keys are pattern, kind"],
    [`"provider": {"selected": "${SECRET}"}`, '"provider.selected"'],
    [`"provider": {"jev_compatible": {"endpoint": "${SECRET}"}}`, "https:// URL"],
    [`"provider": {}, "apiKey": "${SECRET}"`, 'did you mean "provider.jev_compatible.apiKey"'],
    [`"apiKey": ${SECRET}`, "broken JSONC"],
    ['"apiKey": 5', '"apiKey": Invalid input'],
    ['"provider": {"localFallback": {"model": "m"}}', '"provider.localFallback.endpoint" is required'],
    ['"experimentalCodeSearch": true, "decisions": {"modelRouting": true}', "cannot be combined"],
    [`"models": ${"[".repeat(50_000)}`, "nested more than"],
  ].map(([line, expected]) => ({ line, expected })),
)("one warning, and redactions hold: $expected", async ({ line, expected }) => {
  const text = `{\n"mode": "advise", "redactValues": ["hunter2"],\n${line}\n}`;
  const { load, globalFile } = scratch(text);
  const { config, valid, warnings } = await load();
  expect({ valid, mode: config.mode, redact: config.redactValues }).toEqual({
    valid: false,
    mode: "off",
    redact: ["hunter2"],
  });
  expect(warnings).toEqual([expect.stringContaining(expected)]);
  expect(warnings[0]).toContain(`${globalFile}:3:`);
  expect(warnings[0]).not.toContain(SECRET);
  expect(readFileSync(globalFile, "utf8")).toBe(text);
});

test("one bad redaction, or too many, releases none of the rest", async () => {
  const many = Array.from({ length: 40 }, (_, index) => `value-${index}`);
  const { config, valid } = await scratch({ redactValues: ["ab", ...many], redactPatterns: ["(", "a+"] }).load();
  expect([valid, config.redactValues, config.redactPatterns]).toEqual([false, many, ["a+"]]);
});

test.each([
  ["does not exist", (file) => symlinkSync(join(dirname(file), "gone"), file)],
  ["not a regular file", (file) => mkdirSync(file)],
  ["larger than", (file) => put(file, " ".repeat(300_000))],
  ["save it as UTF-8", (file) => put(file, Buffer.from("\uFEFF{}", "utf16le"))],
  ["expected an object", (file) => put(file, "[]")],
])("an unusable file is reported and left alone: %s", async (expected, make) => {
  const { load, globalFile } = scratch();
  mkdirSync(dirname(globalFile));
  make(globalFile);
  expect(await load()).toMatchObject({ valid: false, warnings: [expect.stringContaining(expected)] });
  expect(readdirSync(dirname(globalFile))).toEqual(["jev-plugin.jsonc"]);
});

test("any text gives a usable config", () => {
  const words = ["provider", "localFallback", "endpoint", "model", "redactValues", "checks", "mode", "http://a.test"];
  const piece = fc.constantFrom(
    ...'{}[]:,"\n1'.split(""),
    "null",
    "//",
    "/*",
    ...words.flatMap((w) => [`"${w}"`, `"${w}":`, `"${w}":{`]),
  );
  const property = fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
    expect(merge(parseLayer(`{${pieces.join("")}`, "f", "global").entries).limits.stateChars).toBe(2000);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
