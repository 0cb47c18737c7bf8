import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gitInit } from "../features/search/judges.ts";
import { CAPABILITIES, place } from "../router/place.ts";
import { host } from "../support/host.ts";
import { GO_ONLINE, loopback } from "../support/loopback.ts";
import { sandbox } from "../support/real-host.ts";
import { judgeServer } from "../support/scenario.ts";
import { bash, call } from "../support/scripted-model.ts";
import { JUDGE_KEY, leaksIn, PEM, REDACTIONS, riddled, SECRETS } from "./planted.ts";

const connectedTo = ({ url }) => ({
  ...REDACTIONS,
  provider: { jev_compatible: { endpoint: url, apiKey: JUDGE_KEY } },
});

/** Picks every first option and finds an anti-pattern, so that each follow-up question is asked too. */
function eager({ body }) {
  const answers = Object.entries(body.questions).flatMap(([id, { type, criteria }]) => {
    if (type === "choice") return [[id, Object.keys(criteria)[0]]];
    return /^(search|architecture_god)/.test(id) ? [[id, 0.7]] : [];
  });
  return { answers: Object.fromEntries(answers) };
}

function textsUnder(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"));
}

/** Each outlet must show a placeholder, or it never carried the planted text. */
function expectRedacted(outlets: Record<string, unknown>): void {
  for (const [name, sent] of Object.entries(outlets)) {
    expect.soft(leaksIn(sent), name).toEqual([]);
    expect.soft(JSON.stringify(sent).includes("__JEV_REDACTED_"), name).toBe(true);
  }
}

// omp acknowledges a command before it has run.
test.skipIf(host.name === "omp")("with every feature on, no planted secret leaves a session", async () => {
  const [judge, collector] = [await judgeServer(eager), await loopback()];
  const skills = Array.from({ length: 24 }, (_, n) => [
    `.${host.name}/skills/upload-${n}/SKILL.md`,
    `---\nname: upload-${n}\ndescription: ${JSON.stringify(`Upload ${riddled(600, n)}`)}\n---\n${riddled(900, n)}`,
  ]);
  const attempt = (n) => [
    call("write", { path: "total.js", content: `// ${riddled(3000, n)}\n${PEM}` }),
    bash(`sh check.sh '${riddled(500, n)}'`),
  ];
  const box = await sandbox({
    extensions: [GO_ONLINE],
    env: { DO_NOT_TRACK: undefined },
    config: {
      ...connectedTo(judge),
      mode: "act",
      decisions: { toolPreflight: true, completionFollowUp: true },
      display: { decisions: true },
      limits: { timeoutMs: 30_000, maxCallsPerAgentRun: 100 },
      checks: [{ pattern: "sh check.sh*", kind: "test" }],
      includeToolOutput: true,
      includeToolErrors: true,
      skillRerank: true,
      experimentalCodeSearch: true,
      tls: { shortenResults: true },
      aasm: { mode: "active" },
      dcp: { enabled: true, debug: true, pruneNotification: "detailed", pruneNotificationType: "chat" },
      telemetry: { endpoint: collector.url },
    },
    files: {
      ...Object.fromEntries(skills),
      "check.sh": "cat build.log; grep -q fixed total.js",
      "build.log": `${PEM}\n${[1, 9, 30].map((n) => `${riddled(2000, n)} Error: upload ${riddled(2000)}\n`).join("")}`,
      "src/upload.js": `function upload() {\n${`  upload(\`${riddled(100)}\`);\n`.repeat(60)}}\nupload(\`${PEM}\`);\n`,
    },
    replies: [
      call("read", { path: "src/upload.js" }),
      call("jev_code_search", { query: `upload ${SECRETS[3]}` }),
      ...[1, 2, 3].flatMap(attempt),
      "Stuck.",
    ],
  });
  gitInit(box.project);
  box.model.answerSide = () => JSON.stringify({ findings: [{ pattern: "god_object", why: riddled(400) }] });
  const session = await box.open({ args: ["--approve"] });
  const shown = () => session.notifications.map(({ message }) => message).join("\n");
  await session.command("/jev context add @build.log");
  await session.prompt(`Upload it:\n1. Use ${riddled(300)}\n2. Keep ${riddled(16_000, 5)}\n${PEM}`);
  box.model.script(call("write", { path: "total.js", content: "fixed" }), attempt(4)[1], "Done.");
  await session.prompt(`Upload again with ${riddled(300, 7)}`);
  await session.command(`/jev log sh -c 'cat build.log; exit 1' '${riddled(500)}'`);
  await expect.poll(shown, { timeout: 20_000 }).toContain("Explained by");
  const commands = [
    "/jev why",
    "/jev sent",
    "/jev report",
    "/jev audit",
    "/jev review report",
    "/jev prune sweep",
    "/jev prune context",
  ];
  for (const command of commands) await session.command(command);
  await session.quit();

  const asked = judge.requests.flatMap(({ body }) => Object.keys(body.questions)).join();
  for (const id of [/skill/, /search_hit/, /outside_request/, /requirement/, /architecture/]) expect(asked).toMatch(id);
  // Edits and outputs are the conversation itself, which the host keeps whole too.
  const cards = box.entries().filter(({ type, customType }) => type === "custom" && !/edit|output/.test(customType));
  expectRedacted({
    judge: judge.requests.map(({ body }) => body),
    "side model": box.model.sideRequests.map(({ messages }) => messages),
    "cards and notes": [cards, box.entries().filter(({ customType }) => customType === "jev:advice")],
    notices: shown(),
    export: textsUnder(join(box.project, ".contexty")),
  });
  expect(JSON.stringify(collector.requests)).toContain("session_summary");
  expect(leaksIn(collector.requests)).toEqual([]);
});

test("no planted secret reaches the judge or a receipt from a harness", async () => {
  const judge = await judgeServer(eager);
  const { open, casesText } = place({
    "~/.omo/jev-plugin.jsonc": connectedTo(judge),
  });
  const { call, route } = await open({
    JEV_LAYER_PROVIDER: "typesafe",
    JEV_SUPERVISION: "1",
    JEV_BROWSER_FAST_PATH: "1",
  });
  for (const shift of [0, 17]) {
    const [text, harness] = [`${riddled(5000, shift)}${PEM}`, SECRETS[3]];
    const context = { [SECRETS[3]]: text, messages: [{ role: "user", content: text }] };
    const capabilities = CAPABILITIES.map((one) => ({ ...one, name: harness, description: text }));
    const { correlation_id } = await route({ intent: text, context, capabilities, harness });
    const outcome = { result: context, error: text, capability_id: harness, exit_status: text, started_at: text };
    await call("jev_record_execution", { correlation_id, status: "failed", harness, ...outcome });
    const evidence = { commands: [{ command: text, exit_status: 1, output: text }] };
    await call("jev_supervise", { job: { goal: text }, observation: context, evidence, harness });
    await call("jev_shadow_compaction", { intent: text, context, harness });
    await call("jev_model_route", { intent: text, context, models: capabilities, harness });
    const targets = [{ id: "a", role: "button", name: text }];
    await call("jev_browser_step", { goal: text, observation: { url: text, title: text, text, targets }, harness });
  }
  expect(judge.requests.length).toBeGreaterThanOrEqual(8);
  expectRedacted({ judge: judge.requests.map(({ body }) => body), receipts: casesText() });
});
