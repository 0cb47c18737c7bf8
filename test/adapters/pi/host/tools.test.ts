import { expect, test } from "vitest";
import { gitInit, SOURCES } from "../../../features/search/judges.ts";
import { host, isOmp } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { assertEachExtendsTheLast, resultsIn, toolsIn } from "../../../support/requests.ts";
import { configFor, judgeServer } from "../../../support/scenario.ts";
import { call } from "../../../support/scripted-model.ts";

const TOOL = "jev_code_search";
const LOCAL = { experimentalCodeSearch: true, mode: "advise", provider: { selected: "local" } };
/** omp lists our tool only where it has no script tool. */
const direct = test.skipIf(isOmp);

async function project(options) {
  const box = await sandbox({ files: SOURCES, ...options });
  gitInit(box.project);
  return box;
}

direct("our tool's progress, failure and cancelling reach the host", async () => {
  const judge = await judgeServer(({ body }) => {
    if (!("search_known" in body.questions)) return {};
    void session.abort();
    return { fail: "hang" };
  });
  const box = await project({
    config: configFor(judge, { experimentalCodeSearch: true }),
    replies: [call(TOOL, { query: "retry", path: ".." }), call(TOOL, { query: "retry upload" })],
  });
  const session = await box.open();
  const eventsOf = (wanted) => session.events.filter(({ type }) => type === `tool_execution_${wanted}`);
  await session.prompt("Find the backoff");
  await session.command("/jev mode off");
  box.model.script(call(TOOL, { query: "retry upload" }), "Done.");
  await session.prompt("Once more");

  expect(resultsIn(box.model.requests[1])).toEqual([expect.stringContaining("outside the project")]);
  expect(eventsOf("end").map(({ isError }) => isError)).toEqual([true, true, false]);
  expect(JSON.stringify(eventsOf("update"))).toContain("Indexing");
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
  expect(resultsIn(box.model.requests.at(-1))[0]).toContain("src/invoice.ts:1-3");
  // senpi hides a tool only from September 2026 on.
  if (host.name !== "senpi") expect(toolsIn(box.model.requests[0])).not.toContain(TOOL);
  assertEachExtendsTheLast(box.model.requests);
});

direct("a project that the host does not trust is not offered it", async () => {
  const box = await project({ config: LOCAL, files: { [`.${host.name}/settings.json`]: {} }, replies: ["Hello."] });
  await box.run("Hello");
  expect(toolsIn(box.model.requests[0])).not.toContain(TOOL);
});
