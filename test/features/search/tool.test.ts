import { expect, test } from "vitest";
import { fake, write } from "../../support/fake-harness.ts";
import { assertEachExtendsTheLast, toolsIn, transcript } from "../../support/requests.ts";
import { configFor, judgeServer } from "../../support/scenario.ts";
import { call } from "../../support/scripted-model.ts";
import { gitInit, knowing, SOURCES } from "./judges.ts";

const TOOL = "jev_code_search";
const ON = { experimentalCodeSearch: true };
const LOCAL = { ...ON, mode: "advise", provider: { selected: "local" } };
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;

const search = (input) => call(TOOL, input);
const resultsIn = (box) => transcript(box.model.requests.at(-1)).filter((line) => line.startsWith("tool: "));
const isSearch = ({ body }) => "search_known" in body.questions;

function project(options) {
  const box = fake({ files: SOURCES, ...options });
  gitInit(box.project);
  return box;
}

test("a search is judged outside the budget, redacted and counted; Esc and mode off stop it", async () => {
  let onSearch = knowing("growDelay");
  const judge = await judgeServer((request) => (isSearch(request) ? onSearch(request) : {}));
  const limits = { timeoutMs: 30_000, maxCallsPerAgentRun: 1 };
  const box = project({
    files: { ...SOURCES, "src/client.ts": `retry(upload, "${TOKEN}", { password: "hunter2-9x" }, "blue-heron");\n` },
    config: configFor(judge, { ...ON, limits, redactValues: ["blue-heron"] }),
    replies: [
      search({ query: "retry upload" }),
      search({ query: "待機時間" }),
      search({ query: "retry", path: ".." }),
      write("src/fresh.ts", "function growDelayQuickly() {}\n"),
      search({ query: "quickly" }),
      "Done.",
    ],
  });
  const session = await box.open();
  const statuses = () => box.rows().flatMap(({ outcome }) => outcome?.status ?? []);
  await session.prompt("Find the backoff");

  const [reranked, chosen, refused, , fresh] = resultsIn(box);
  expect(reranked).toMatch(/1 result.*reranked by the judge.*\n\nsrc\/backoff.ts:1-4\n1: \/\/ Waits/);
  expect(chosen).toMatch(/outlines.*\n\nsrc\/backoff.ts/);
  expect(refused).toContain("outside the project");
  expect(fresh).toContain("src/fresh.ts:1-1");
  expect(statuses()).toEqual(["ok", "ok", "failed", "ok", "ok"]);
  expect(session.progress.join()).toContain("Indexing");
  const sent = judge.requests.map(({ raw }) => raw).join();
  expect(sent).toContain("src/client.ts");
  for (const secret of [TOKEN, "hunter2-9x", "blue-heron"]) expect(sent).not.toContain(secret);
  expect(judge.requests.filter(isSearch)).toHaveLength(4);
  expect(box.saved("jev:usage").at(-1).session.requests).toBe(judge.requests.length);
  expect(box.saved("jev:usage").some((data) => data.decisions?.codeSearch)).toBe(true);
  assertEachExtendsTheLast(box.model.requests);

  onSearch = () => {
    void session.abort();
    return { fail: "hang" };
  };
  box.model.script(search({ query: "retry upload" }));
  await session.prompt("Again");
  expect(statuses().at(-1)).toBe("failed");

  await session.command("/jev mode off");
  box.model.script(search({ query: "retry upload" }), "Done.");
  await session.prompt("Once more");
  expect(resultsIn(box).at(-1)).toContain("Ranking: local");
  expect(judge.requests.filter(isSearch)).toHaveLength(5);
  expect(box.model.requests.at(-1).tools).toEqual(box.model.requests[0].tools);
});

test.each([
  ["without the setting", { config: { ...LOCAL, experimentalCodeSearch: false } }, project],
  ["in mode off", { config: { ...LOCAL, mode: "off" } }, project],
  ["outside Git", { config: LOCAL }, fake],
  ["in an untrusted project", { config: LOCAL, isUntrusted: true }, project],
])("it is not offered %s", async (_name, options, create) => {
  const box = create({ ...options, replies: ["Hello."] });
  await box.run("Hello");
  expect(toolsIn(box.model.requests[0])).not.toContain(TOOL);
});

test("/jev search answers the user while the tool is off, redacted, less banned files, and asks no judge", async () => {
  const judge = await judgeServer(knowing("growDelay"));
  const box = project({
    files: { ...SOURCES, "src/client.ts": `retry(upload, "${TOKEN}");\n`, "private/retry.ts": "retry(upload);\n" },
    config: configFor(judge),
  });
  const session = await box.open();
  await session.command("/jev ban @private");
  const [answer] = await session.command("/jev search retry upload");
  expect(answer).toContain("src/client.ts");
  expect(answer).not.toMatch(new RegExp(`${TOKEN}|private`));
  expect([judge.requests, box.model.requests]).toEqual([[], []]);
  expect(await session.command("/jev search")).toEqual([expect.stringContaining("Say what to look for")]);
});
