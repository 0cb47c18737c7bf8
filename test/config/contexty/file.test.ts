import { join } from "node:path";
import { expect, test } from "vitest";
import { trustProject } from "../../../src/features/settings/trust-project.ts";
import { put, scratch } from "../scratch.ts";

function withContexty({ own, project, global = { mode: "advise" }, ours }) {
  const place = scratch(global, ours);
  if (own) put(join(place.home, ".config/opencode/contexty.config.json"), own);
  if (project) put(join(place.cwd, "contexty.config.json"), project);
  return place;
}

test("the four files merge key by key, and unused keys are accepted", async () => {
  const { config, warnings, files } = await withContexty({
    own: { $schema: "x", logging: { level: 1 }, hscmm: {}, dcp: { enabled: true, compress: { nudgeFrequency: 1 } } },
    global: { dcp: { compress: { nudgeFrequency: 2, maxContextLimit: 2 } } },
    project: '\uFEFF{\r\n// ours\r\n"dcp": {"compress": {"maxContextLimit": "30%", "minContextLimit": 3,},},}',
    ours: { dcp: { compress: { minContextLimit: 4 } } },
  }).load();
  expect(warnings).toEqual([]);
  expect(files).toHaveLength(4);
  expect(config.dcp).toMatchObject({
    enabled: true,
    compress: { nudgeFrequency: 2, maxContextLimit: "30%", minContextLimit: 4 },
  });
});

test.each([
  [{}, { tls: { model: "other/model" } }],
  [{}, { aasm: { mode: "active", model: "other/model" } }],
  [{ acpm: { defaultPreset: "strict" } }, { acpm: { defaultPreset: "open" } }],
  [{ dcp: { compress: { permission: "ask" } } }, { dcp: { compress: { permission: "allow" } } }],
])("over %j, a project's %j waits for consent", async (own, project) => {
  const place = withContexty({ own, project });
  const before = await place.load();
  expect(before.config).not.toMatchObject(project);
  expect(before.warnings).toEqual([expect.stringMatching(/contexty\.config\.json: Ignoring/)]);
  await trustProject({ ...place, revoke: false, confirm: async () => true });
  expect(await place.load()).toMatchObject({ config: project, warnings: [] });
});

test("an untrusted project can bring a first preset, and nothing else", async () => {
  const place = withContexty({ project: { acpm: { defaultPreset: "strict" }, dcp: { enabled: true } } });
  const { config } = await place.load({ projectTrusted: false });
  expect([config.acpm.defaultPreset, config.dcp.enabled]).toEqual(["strict", false]);
});

test("a fault costs only its own value", async () => {
  const loaded = await withContexty({ own: { dcp: { enabld: true }, acpm: { defaultPreset: "strict" } } }).load();
  expect(loaded).toMatchObject({ config: { mode: "advise", acpm: { defaultPreset: "strict" } }, presetProblems: [] });
  expect(loaded.warnings).toEqual([expect.stringContaining('did you mean "dcp.enabled"? The other settings still')]);
  const broken = await withContexty({ global: { mode: 5, acpm: { defaultPreset: "strict" } } }).load();
  expect(broken).toMatchObject({ valid: false, config: { acpm: { defaultPreset: "strict" } } });
});

test.each([[{ acpm: { defaultPrest: "strict" } }], [{ acpm: "strict" }], ['{"acpm" {']])(
  "%j is flagged as a fault that may hide a preset, trusted or not",
  async (project) => {
    const { presetProblems } = await withContexty({ project }).load({ projectTrusted: false });
    expect(presetProblems).toHaveLength(1);
  },
);
