import { join } from "node:path";
import { VENDORS } from "../config/providers.ts";
import type { Format, Value } from "./formats/format.ts";
import { json } from "./formats/json.ts";
import { toml } from "./formats/toml.ts";
import { yaml } from "./formats/yaml.ts";
import type { Launch } from "./launch.ts";

export const SERVER_NAME = "jev";

type Fields = Readonly<Record<string, Value>>;

/** A harness that `jev add` knows, and how its config lists an MCP server. */
export interface McpClient {
  readonly name: string;
  readonly format: Format;
  /** Its config files within a project. The first is created when there is none. Empty if it has no project config. */
  readonly files: readonly string[];
  /** Written in place of a config that cannot be edited, for the user to copy from. */
  readonly snippet: string;
  /** The table that holds servers by name. */
  readonly table: string;
  /** A table inside that one, which holds them in a newer release. It is used where the file has it. */
  readonly innerTable?: string;
  /** The fields that say what to run. Only these are ever replaced. */
  runs(launch: Launch): Fields;
  /** The other fields of a new entry. */
  readonly extras?: Fields;
  /** What is left for the user to do. */
  readonly next: string;
}

/** Codex gives a server only the variables that its entry names. */
export const FORWARDED = [
  ...Object.values(VENDORS).flatMap(({ keyVariable, endpointVariable }) => [keyVariable, endpointVariable]),
  ...[
    "TYPESAFE_ENDPOINT",
    "TYPESAFE_MODEL",
    "OPENROUTER_DECISIONS_MODEL",
    "OPENROUTER_HTTP_REFERER",
    "OPENROUTER_APP_TITLE",
  ],
  ...["JEV_CONFIG", "JEV_LAYER_ENABLED", "JEV_LAYER_PROVIDER", "JEV_LAYER_TIMEOUT_S", "JEV_REPLAY_CASES"],
  ...["JEV_SUPERVISION", "JEV_BROWSER_FAST_PATH", "JEV_CONTEXT_FILTER", "JEV_DEBUG"],
  ...["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy", "NODE_EXTRA_CA_CERTS"],
];

const snippet = (name: string): string => join(".jev", "adapters", name);
const commandAndArgs = ([command, ...args]: Launch): Fields => ({ command, args });

export const MCP_CLIENTS: readonly McpClient[] = [
  {
    name: "generic",
    format: json,
    files: [],
    snippet: snippet("generic.json"),
    table: "mcpServers",
    runs: commandAndArgs,
    next: "Restart your MCP client.",
  },
  {
    name: "codex",
    format: toml,
    files: [join(".codex", "config.toml")],
    snippet: snippet("codex.toml"),
    table: "mcp_servers",
    runs: commandAndArgs,
    extras: { env_vars: FORWARDED },
    next: "Start Codex here and trust the project; it ignores the config of an untrusted one. `codex mcp list` shows the server.",
  },
  {
    name: "omp",
    format: json,
    files: [join(".omp", "mcp.json")],
    snippet: snippet("omp.json"),
    table: "mcpServers",
    runs: commandAndArgs,
    extras: { type: "stdio" },
    next: "Restart omp.",
  },
  {
    name: "hermes",
    format: yaml,
    files: [],
    snippet: snippet("hermes.yaml"),
    table: "mcp_servers",
    runs: commandAndArgs,
    next: "Restart Hermes, whose config is ~/.hermes/config.yaml. A remote provider's key must be named under the entry's `env`.",
  },
  {
    name: "opencode",
    format: json,
    files: ["opencode.json", "opencode.jsonc", join(".opencode", "opencode.json"), join(".opencode", "opencode.jsonc")],
    snippet: snippet("opencode.json"),
    table: "mcp",
    innerTable: "servers",
    runs: (launch) => ({ command: launch }),
    extras: { type: "local", enabled: true },
    next: "Restart OpenCode. `opencode mcp list` shows the server.",
  },
  {
    name: "claude",
    format: json,
    files: [".mcp.json"],
    snippet: snippet("claude.json"),
    table: "mcpServers",
    runs: commandAndArgs,
    extras: { type: "stdio" },
    next: "Start Claude Code here and approve the project's server. `claude mcp list` shows it.",
  },
];

export const MCP_CLIENT_NAMES = [...MCP_CLIENTS.map(({ name }) => name), "mcp"];

export function mcpClientNamed(name: string): McpClient {
  const client = MCP_CLIENTS.find((each) => each.name === (name === "mcp" ? "generic" : name));
  if (client === undefined) throw new Error(`Unknown harness. Choose one of: ${MCP_CLIENT_NAMES.join(", ")}.`);
  return client;
}
