import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished } from "vitest";
import { JEV_ARGS } from "../../support/cli.ts";
import { type JudgeHandler, startJudgeServer } from "../../support/judge-server.ts";

/** A scratch HOME and project, removed when the test ends. Paths start with `home/` or `project/`. */
export function scratch(files: Record<string, string | object> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "jev-mcp-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  const place = { home: join(root, "home"), cwd: join(root, "project") };
  for (const folder of Object.values(place)) mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return place;
}

/** A scripted judge, and the environment that makes it the layer's provider. */
export async function scriptedProvider(handler: JudgeHandler) {
  const judge = await startJudgeServer(handler);
  onTestFinished(() => judge.close());
  const env = {
    JEV_LAYER_PROVIDER: "typesafe",
    TYPESAFE_API_KEY: "loopback-key",
    TYPESAFE_ENDPOINT: `${judge.url}/v1/systemone`,
  };
  return { judge, env };
}

/** The official client, connected to the built `jev mcp` until the test ends. */
export async function connect(env: Record<string, string> = {}, { cwd, home } = scratch()) {
  const client = new Client({ name: "test", version: "1" });
  const faults: Error[] = [];
  client.onerror = (error) => faults.push(error);
  onTestFinished(async () => {
    await client.close();
    // The client reports any line of stdout that is not protocol, and any answer that nobody awaits.
    expect(faults).toEqual([]);
  });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [...JEV_ARGS, "mcp"],
      cwd,
      env: { HOME: home, USERPROFILE: home, ...env },
      stderr: "ignore",
    }),
  );
  return {
    client,
    async call(name: string, input: object, signal?: AbortSignal) {
      const result = await client.callTool({ name, arguments: { ...input } }, undefined, signal && { signal });
      const [{ text }] = result.content as [{ text: string }];
      const answer = JSON.parse(text);
      expect(result.structuredContent).toEqual(answer);
      return answer;
    },
    records: () =>
      readFileSync(join(cwd, ".jev/replay/cases.jsonl"), "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}
