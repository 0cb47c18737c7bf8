import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { grantConsent, revokeConsent } from "../../src/config/grants.ts";
import { reviewProject } from "../../src/features/settings/review-project.ts";
import { scratchEnv } from "../support/scratch-env.ts";
import { put, scratch } from "./scratch.ts";

const advise = { mode: "advise" };
const jev = (entry) => ({ provider: { jev_compatible: entry } });
const preflight = { decisions: { toolPreflight: true }, preflightOnError: "block" };
const wide = { includeToolOutput: true };

test.each([
  [advise, jev({ endpoint: "https://other.test" })],
  [advise, jev({ apiKey: "theirs" })],
  [advise, { provider: { selected: "respan-ai" } }],
  [
    { provider: { selected: "local", jev_compatible: { apiKey: "mine" } } },
    { provider: { selected: "jev_compatible" } },
  ],
  [advise, { provider: { "respan-ai": { model: "other/model" } } }],
  [advise, { provider: { localFallback: { endpoint: "https://other.test", model: "m", timeoutMs: 500 } } }],
  [{ enabled: false }, { enabled: true }],
  [{}, { mode: "shadow" }],
  [{ mode: "shadow" }, advise],
  [advise, { mode: "act" }],
  [advise, { limits: { stateChars: 2001 } }],
  [advise, { limits: { maxCallsPerAgentRun: 31 } }],
  [{ decisions: { skills: false } }, { decisions: { skills: true } }],
  [advise, { decisions: { toolPreflight: true } }],
  [preflight, { decisions: { toolPreflight: false } }],
  [preflight, { preflightOnError: "allow" }],
  [preflight, { thresholds: { risk: 1 } }],
  [advise, wide],
  [advise, { includeToolErrors: true }],
  [advise, { skillRerank: true }],
  [advise, { experimentalCodeSearch: true }],
  [advise, { checks: [{ pattern: "true", kind: "test" }] }],
  [{ models: ["a"] }, { models: ["a", "b"] }],
])("over %j, %j waits for consent", async (global, project) => {
  const place = scratch(global, project);
  const { config: own } = await place.load({ cwd: place.home });
  expect(await place.load()).toMatchObject({
    config: own,
    valid: true,
    warnings: [expect.stringContaining("/jev trust")],
  });
  expect((await place.load()).config).toEqual(own);

  await grantConsent(await reviewProject(place));
  expect(await place.load()).toMatchObject({ config: project, warnings: [] });
  expect((await place.load({ projectTrusted: false })).config).toEqual(own);
  await revokeConsent(await reviewProject(place));
  expect((await place.load()).config).toEqual(own);
});

test.each([
  [
    advise,
    { mode: "shadow", enabled: false, decisions: { skills: false }, limits: { stateChars: 100, timeoutMs: 2000 } },
  ],
  [advise, { provider: { selected: "local" }, display: { decisions: true }, thresholds: { risk: 0.9 } }],
  [{ provider: { "respan-ai": { apiKey: "mine" } } }, { provider: { selected: "respan-ai" } }],
  [
    { ...wide, models: ["a", "b"] },
    { ...wide, models: ["b"] },
  ],
])("over %j, %j needs none", async (global, project) => {
  expect(await scratch(global, project).load()).toMatchObject({ config: project, warnings: [] });
});

test("sections merge by key and redactions add up, past one file's limit", async () => {
  const values = (tag) => Array.from({ length: 32 }, (_, index) => `${tag}-${index}`);
  const { load } = scratch(
    { ...jev({ apiKey: "mine" }), limits: { stateChars: 500 }, redactValues: values("own") },
    { ...jev({ model: "jev-2" }), limits: { timeoutMs: 200 }, redactValues: values("team") },
  );
  expect((await load()).config).toMatchObject({
    ...jev({ apiKey: "mine", model: "jev-2" }),
    limits: { stateChars: 500, timeoutMs: 200 },
    redactValues: [...values("own"), ...values("team")],
  });
});

test.each([
  [{ redactValues: ["team"], mode: "shadow", nonsense: 1, display: 3, limits: { timeoutMs: "x" } }, true],
  [{ redactValues: ["team"], redactPattern: ["a+"] }, false],
  ['{"redactValues": ["team"], oops', false],
])("untrusted %j gives only its redactions (valid: %s)", async (project, valid) => {
  const loaded = await scratch(advise, project).load({ projectTrusted: false });
  expect(loaded).toMatchObject({ valid, config: { mode: valid ? "advise" : "off", redactValues: ["team"] } });
});

test.each([
  [{ autoUpdate: true }, true, "only the global file"],
  [{ telemetry: { detailed: false } }, false, "only in the global file"],
  [{ model: "jev-2" }, false, "provider.jev_compatible.model"],
])("%j belongs in the global file", async (project, valid, expected) => {
  const config = { autoUpdate: false, telemetry: { detailed: true }, ...jev({ model: "jev-1.13.0" }) };
  expect(await scratch(advise, project).load()).toMatchObject({
    valid,
    config,
    warnings: [expect.stringContaining(expected)],
  });
});

test.each([
  [jev({ endpoint: "https://a.test", apiKey: "theirs", model: "jev-2" }), true],
  [jev({ endpoint: "https://b.test", apiKey: "theirs" }), false],
  [jev({ endpoint: "https://a.test" }), false],
  [{ ...jev({ endpoint: "https://a.test", apiKey: "theirs" }), ...wide }, false],
])("consent is tied to the values shown: %j keeps it: %s", async (edited, kept) => {
  const place = scratch(advise, jev({ endpoint: "https://a.test", apiKey: "theirs" }));
  const review = await reviewProject(place);
  put(place.projectFile, edited);
  await grantConsent(review);
  expect((await reviewProject(place)).consented).toBe(kept);
  expect(readFileSync(review.grants[0].recordFile, "utf8")).not.toContain("theirs");
});

test("a damaged record grants nothing and can be replaced", async () => {
  const place = scratch(advise, wide);
  const review = await reviewProject(place);
  put(review.grants[0].recordFile, "{");
  expect((await place.load()).config.includeToolOutput).toBe(false);
  await grantConsent(review);
  expect((await place.load()).config.includeToolOutput).toBe(true);
});

test("a review hides keys, shows the real host and cannot drive the terminal", async () => {
  const project = {
    ...jev({ apiKey: "theirs", endpoint: "https://good.test:pw@other.test/v1?k=1" }),
    models: ["a\u001b[2J\u202e"],
  };
  expect((await reviewProject(scratch(advise, project))).lines).toEqual([
    "provider.jev_compatible.apiKey = (hidden)",
    'provider.jev_compatible.endpoint = "https://other.test/v1?(hidden)" (gets your requests, and the project\'s key)',
    'models = ["a\\u001b[2J\\u{202e}"]',
  ]);
});

test("worktrees share consent, but not a clone or a copied .git file", async () => {
  const { root, home, cwd } = scratch(advise, wide);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.test", ...args], {
      cwd,
      stdio: "pipe",
      env: scratchEnv(home),
    });
  git("init");
  git("add", ".");
  git("commit", "-m", "start");
  git("worktree", "add", "../tree");
  git("clone", ".", "../clone");
  put(join(root, "copy/.git"), readFileSync(join(root, "tree/.git")));
  put(join(root, "copy/.omo/jev-plugin.jsonc"), wide);
  await grantConsent(await reviewProject({ cwd, home }));
  const reviews = await Promise.all(
    ["tree", "clone", "copy"].map((name) => reviewProject({ cwd: join(root, name), home })),
  );
  expect(reviews.map(({ consented }) => consented)).toEqual([true, false, false]);
});

test("the search goes up to the Git root, and never takes the global file", async () => {
  const { load, cwd, home, globalFile, projectFile } = scratch(advise, {});
  for (const folder of [join(cwd, "a/b"), join(cwd, "inner/.git"), join(home, ".git"), join(home, "notes")]) {
    mkdirSync(folder, { recursive: true });
  }
  expect((await load({ cwd: join(cwd, "a/b") })).files).toEqual([globalFile, projectFile]);
  for (const start of [join(cwd, "inner"), home, join(home, "notes")]) {
    expect((await load({ cwd: start })).files).toEqual([globalFile]);
  }
});
