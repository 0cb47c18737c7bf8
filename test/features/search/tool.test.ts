import { expect, test } from "vitest";
import { host } from "../../support/host.ts";
import { sandbox } from "../../support/real-host.ts";
import { assertEachExtendsTheLast, transcript } from "../../support/requests.ts";
import { configFor, judgeServer } from "../../support/scenario.ts";
import { call } from "../../support/scripted-model.ts";
import { gitInit, knowing, SOURCES } from "./judges.ts";

const TOOL = "jev_code_search";
const ON = { experimentalCodeSearch: true };
const LOCAL = { ...ON, mode: "advise", provider: { selected: "local" } };
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;

const search = (input) => call(TOOL, input);
const toolsOf = (request) => request.tools.map((tool) => tool.function.name);
const resultsIn = (box) => transcript(box.model.requests.at(-1)).filter((line) => line.startsWith("tool: "));
const isSearch = ({ body }) => "search_known" in body.questions;
/** omp lists our tool only where it has no script tool. */
const direct = test.skipIf(host.name === "omp");

async function project(options) {
  const box = await sandbox({ files: SOURCES, ...options });
  gitInit(box.project);
  return box;
}

direct("a search is judged outside the budget, redacted and counted; Esc and mode off stop it", async () => {
  let onSearch = knowing("growDelay");
  const judge = await judgeServer((request) => (isSearch(request) ? onSearch(request) : {}));
  const limits = { timeoutMs: 30_000, maxCallsPerAgentRun: 1 };
  const box = await project({
    files: { ...SOURCES, "src/client.ts": `retry(upload, "${TOKEN}", { password: "hunter2-9x" }, "blue-heron");\n` },
    config: configFor(judge, { ...ON, limits, redactValues: ["blue-heron"] }),
    replies: [
      search({ query: "retry upload" }),
      search({ query: "대기 시간" }),
      search({ query: "retry", path: ".." }),
      call("write", { path: "src/fresh.ts", content: "function growDelayQuickly() {}\n" }),
      search({ query: "quickly" }),
      "Done.",
    ],
  });
  const session = await box.open();
  await session.prompt("Find the backoff");

  const [reranked, chosen, refused, , fresh] = resultsIn(box);
  expect(reranked).toMatch(/1 result.*reranked by the judge.*\n\nsrc\/backoff.ts:1-4\n1: \/\/ Waits/);
  expect(chosen).toMatch(/outlines.*\n\nsrc\/backoff.ts/);
  expect(refused).toContain("outside the project");
  expect(fresh).toContain("src/fresh.ts:1-1");
  const ends = session.events.filter(({ type }) => type === "tool_execution_end");
  expect(ends.map(({ isError }) => isError)).toEqual([false, false, true, false, false]);
  expect(JSON.stringify(session.events.filter(({ type }) => type === "tool_execution_update"))).toContain("Indexing");
  const sent = judge.requests.map(({ raw }) => raw).join();
  expect(sent).toContain("src/client.ts");
  for (const secret of [TOKEN, "hunter2-9x", "blue-heron"]) expect(sent).not.toContain(secret);
  expect(judge.requests.filter(isSearch)).toHaveLength(4);
  const usage = box.entries().findLast(({ customType }) => customType === "jev:usage");
  expect(usage.data.session.requests).toBe(judge.requests.length);
  expect(box.entries().some(({ data }) => data?.decisions?.codeSearch)).toBe(true);
  assertEachExtendsTheLast(box.model.requests);

  onSearch = () => {
    void session.abort();
    return { fail: "hang" };
  };
  box.model.script(search({ query: "retry upload" }));
  await session.prompt("Again");
  expect(session.events.findLast(({ type }) => type === "tool_execution_end").isError).toBe(true);

  await session.command("/jev mode off");
  box.model.script(search({ query: "retry upload" }), "Done.");
  await session.prompt("Once more");
  expect(resultsIn(box).at(-1)).toContain("Ranking: local");
  expect(judge.requests.filter(isSearch)).toHaveLength(5);
  expect(box.model.requests.at(-1).tools).toEqual(box.model.requests[0].tools);
});

test("a script can call it, and a host that can hide it does", async () => {
  const ask = `${TOOL}({ query: "sum_invoice" })`;
  const script =
    host.name === "pi"
      ? call("codemode", { code: `return await tools.${ask};` })
      : call("eval", { language: "js", code: `console.log(JSON.stringify(await tool.${ask}));`, summary: "Search" });
  const settings = host.name === "pi" ? { defaultTools: ["read", "codemode"] } : {};
  const box = await project({ config: LOCAL, settings, replies: [script, "Done."] });
  await box.run("Find the invoice total");
  expect(resultsIn(box)[0]).toContain("src/invoice.ts:1-3");
  // senpi hides a tool only from September 2026 on.
  if (host.name !== "senpi") expect(toolsOf(box.model.requests[0])).not.toContain(TOOL);
  assertEachExtendsTheLast(box.model.requests);
});

direct.each([
  ["without the setting", { config: { ...LOCAL, experimentalCodeSearch: false } }, project],
  ["in mode off", { config: { ...LOCAL, mode: "off" } }, project],
  ["outside Git", { config: LOCAL }, sandbox],
  ["in an untrusted project", { config: LOCAL, files: { [`.${host.name}/settings.json`]: {} } }, project],
])("it is not offered %s", async (_name, options, create) => {
  const box = await create({ ...options, replies: ["Hello."] });
  await box.run("Hello");
  expect(toolsOf(box.model.requests[0])).not.toContain(TOOL);
});
