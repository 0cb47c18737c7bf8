import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test, vi } from "vitest";
import { JEV_ARGS, jev } from "../../support/cli.ts";
import { connect, scratch, scriptedProvider } from "./connect.ts";

const capabilities = [
  { id: "pdf", name: "pdf_extract", description: "Extract tables from a PDF document", risk: "low" },
  { id: "mail", name: "send_mail", description: "Send an email message", risk: "low" },
];
const request = { intent: "extract the tables from this PDF", capabilities };

test("lists its tools with schemas, answers, and uses the contract's error codes", async () => {
  const { client, call } = await connect();
  expect(client.getServerVersion()?.name).toBe("jev-layer");
  const { tools } = await client.listTools();
  expect(Object.fromEntries(tools.map(({ name, inputSchema }) => [name, inputSchema.required]))).toMatchObject({
    jev_route: ["capabilities"],
    jev_record_execution: ["correlation_id", "status"],
    jev_supervise: ["job", "observation"],
    jev_browser_step: ["goal", "observation"],
  });

  const { correlation_id, selected } = await call("jev_route", request);
  expect(selected).toBe("pdf");
  const outcome = { correlation_id, status: "completed" };
  await call("jev_record_execution", outcome);

  await expect(call("jev_record_execution", outcome)).rejects.toMatchObject({ code: -32004 });
  await expect(client.listPrompts()).rejects.toMatchObject({ code: -32601 });
  await expect(call("jev_code_search", { query: "x" })).rejects.toMatchObject({ code: -32602 });
  await expect(call("jev_route", { intent: "x", capabilities: [{ id: "a" }] })).rejects.toMatchObject({
    code: -32603,
    message: expect.stringContaining("capabilities[0].name"),
  });
});

test("serves a client that speaks only the 2026-07-28 revision", async () => {
  const { cwd, home } = scratch();
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  onTestFinished(() => client.close());
  const launch = { command: process.execPath, args: [...JEV_ARGS, "mcp"], cwd, env: { HOME: home, USERPROFILE: home } };
  await client.connect(new StdioClientTransport(launch));
  expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("jev_route");
  const { structuredContent } = await client.callTool({ name: "jev_route", arguments: request });
  expect(structuredContent).toMatchObject({ selected: "pdf" });
  const unknown = { name: "jev_record_execution", arguments: { correlation_id: "none", status: "failed" } };
  await expect(client.callTool(unknown)).rejects.toMatchObject({ code: -32004 });
});

test("a slow call holds up no other, and a cancelled one ends without an answer", async () => {
  const { env, judge } = await scriptedProvider(({ raw }) =>
    raw.includes("slowly") ? { fail: "hang" } : { answers: { capability: "mail" } },
  );
  const { call, records } = await connect({ ...env, JEV_LAYER_TIMEOUT_S: "600" });
  const cancel = new AbortController();
  const slow = call("jev_route", { ...request, intent: "slowly" }, cancel.signal);
  await vi.waitFor(() => expect(judge.requests).toHaveLength(1), 10_000);

  const decisions = await Promise.all(Array.from({ length: 12 }, () => call("jev_route", request)));
  expect(decisions.map(({ selected }) => selected)).toEqual(Array(12).fill("mail"));
  expect(new Set(decisions.map(({ correlation_id }) => correlation_id)).size).toBe(12);

  cancel.abort();
  await expect(slow).rejects.toThrow();
  // The case is recorded when the wait ends, which without the cancellation would take ten minutes.
  await vi.waitFor(() => expect(records().at(-1).decision.status).toBe("fallback"), 10_000);
});

test("survives bad lines, keeps notices off stdout, and answers the last call after stdin closes", async () => {
  const { env } = await scriptedProvider(() => ({ delayMs: 100, answers: { capability: "pdf" } }));
  const message = (id: number, method: string, params: object) =>
    JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const hello = { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "pipe", version: "1" } };
  const lines = [
    `\uFEFF${message(1, "initialize", hello)}`,
    "",
    "password=hunter2",
    "[]",
    "x".repeat(9 * 1024 * 1024),
    message(2, "tools/call", { name: "jev_route", arguments: request }),
  ];
  const options = { ...scratch(), env: { ...env, JEV_SUPERVISION: "maybe" }, stdin: lines.join("\r\n") };
  const { exitCode, stdout, stderr } = await jev(["mcp"], options);

  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers.find(({ id }) => id === 1).result.protocolVersion).toBe("2024-11-05");
  expect(answers.flatMap(({ error }) => error?.code ?? [])).toEqual([-32700, -32600, -32600]);
  expect(answers.at(-1)).toMatchObject({ id: 2, result: { structuredContent: { selected: "pdf" } } });
  expect(stderr).toContain("Ignoring JEV_SUPERVISION");
  expect(stdout + stderr).not.toContain("hunter2");
  expect(exitCode).toBe(0);
});

test("code search is offered on the user's setting, under the project's preset, and not on a project's word alone", async () => {
  const source = {
    "project/cart.js": "export function roundCents(total) {\n  return Math.round(total);\n}\n",
    "project/private/cents.js": "export const roundCents = 1;\n",
    "project/.contexty/permissions.json": {
      presets: [{ name: "p", folderPermissions: [{ path: "private", access: "denied" }] }],
    },
  };
  const start = (owner: string) => {
    const place = scratch({
      ...source,
      [`${owner}/.omo/jev-plugin.jsonc`]: { mode: "advise", experimentalCodeSearch: true },
    });
    execFileSync("git", ["init", "-q"], { cwd: place.cwd });
    return connect({}, place);
  };
  const [{ call }, cloned] = await Promise.all([start("home"), start("project")]);
  expect((await call("jev_code_search", { query: "roundCents" })).results).toMatchObject([{ path: "cart.js" }]);
  const weak = await call("jev_code_search", { query: "kafka consumer offset cents" });
  expect(Object.keys(weak)).toEqual(["results", "ranking", "files", "skippedForSize", "notes"]);
  expect(weak.notes).toEqual([expect.stringMatching(/^Weak match/)]);
  await expect(call("jev_code_search", { query: "roundCents", path: "../home" })).rejects.toMatchObject({
    code: -32603,
  });
  expect((await cloned.client.listTools()).tools.map(({ name }) => name)).not.toContain("jev_code_search");
});
