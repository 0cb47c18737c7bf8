import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { openLayer } from "../../src/router/layer.ts";
import { parseInput } from "../../src/router/operation.ts";
import { OPERATIONS } from "../../src/router/operations.ts";

export const CAPABILITIES = [
  { id: "read", name: "read_file", description: "Read a file from disk", risk: "low" },
  { id: "web", name: "web_search", description: "Search the web for documentation", risk: "low" },
  { id: "deploy", name: "deploy_service", description: "Deploy a service to production", risk: "high" },
];
export const REQUEST = { intent: "search the web for documentation", capabilities: CAPABILITIES };

/** A scratch home and Git project. `files` are relative to the project, or start with `~/`. */
export function place(files: Record<string, string | object> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "jev-routing-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [home, cwd] = [join(root, "home"), join(root, "project")];
  for (const folder of [home, join(cwd, ".git")]) mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    const file = name.startsWith("~/") ? join(home, name.slice(2)) : join(cwd, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  }
  const casesFile = join(cwd, ".jev/replay/cases.jsonl");
  const warnings = [];
  const casesText = () => readFileSync(casesFile, "utf8");
  async function open(env = {}, from = cwd) {
    const layer = await openLayer({ cwd: from, home, env: { ...env }, warn: (line) => warnings.push(line) });
    const call = async (name, input, signal = new AbortController().signal) => {
      const operation = OPERATIONS.find((one) => one.name === name);
      return operation.run(parseInput(operation.input, input), layer, signal);
    };
    return { layer, call, route: (input = {}, signal?) => call("jev_route", { ...REQUEST, ...input }, signal) };
  }
  const records = () =>
    casesText()
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { home, cwd, casesFile, casesText, records, warnings, open };
}
