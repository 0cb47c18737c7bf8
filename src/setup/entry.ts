import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { isRecord } from "../lib/files/parse.ts";
import type { Launch } from "./launch.ts";
import { type McpClient, SERVER_NAME } from "./mcp-clients.ts";

/** What a harness's config says about our server. */
export interface ServerEntry {
  /** Undefined for a remote server, or an entry with no usable command. */
  readonly launch: Launch | undefined;
  readonly isRemote: boolean;
  readonly isDisabled: boolean;
}

/** YAML's scalars arrive as text, in any of its spellings. */
const NO = /^(?:false|no|off)$/i;
const YES = /^(?:true|yes|on)$/i;

const launchSchema = z.tuple([z.string().min(1)], z.string());

function tableOrNothing(value: unknown, name: string): Readonly<Record<string, unknown>> | undefined {
  if (value === undefined || value === null) return undefined;
  if (!isRecord(value)) throw new Error(`${name} should hold keys and values`);
  return value;
}

function partsOf({ format, table, innerTable = "" }: McpClient, text: string) {
  const root = tableOrNothing(format.parse(text), "the file");
  const outer = tableOrNothing(root?.[table], table);
  const inner = outer?.[innerTable];
  // A server may itself be called "servers".
  const isInner = isRecord(inner) && typeof inner.type !== "string" && outer?.[SERVER_NAME] === undefined;
  const [servers, tablePath] = isInner ? [inner, [table, innerTable]] : [outer, [table]];
  const path = [...tablePath, SERVER_NAME];
  return { root, path, isInner, entry: tableOrNothing(servers?.[SERVER_NAME], path.join(".")) };
}

/** `value` with `leaf` at `path`. Undefined takes the key out. */
function withLeaf(value: unknown, [key, ...rest]: readonly string[], leaf: unknown): unknown {
  if (key === undefined) return leaf;
  const { [key]: old, ...others } = isRecord(value) ? value : {};
  const next = withLeaf(old, rest, leaf);
  return next === undefined ? others : { ...others, [key]: next };
}

/** Undefined when the config has no such server. Throws, naming the place, when it cannot be understood. */
export function entryIn(client: McpClient, text: string): ServerEntry | undefined {
  const { entry } = partsOf(client, text);
  return (
    entry && {
      launch: launchSchema.safeParse([entry.command, entry.args ?? []].flat()).data,
      isRemote: Boolean(entry.url),
      isDisabled: NO.test(String(entry.enabled)) || YES.test(String(entry.disabled)),
    }
  );
}

/** The config with our server in it. An existing entry keeps everything but what it runs. */
export function withServer(client: McpClient, text: string, launch: Launch): string {
  const { format } = client;
  const before = partsOf(client, text);
  const { path } = before;
  // The newer table has `disabled` in place of `enabled`.
  const extras = Object.fromEntries(
    Object.entries(client.extras ?? {}).filter(([key]) => !before.isInner || key !== "enabled"),
  );
  const runs = client.runs(launch);
  const changed = Object.entries(runs).filter(([key, value]) => !isDeepStrictEqual(before.entry?.[key], value));
  const next = before.entry
    ? changed.reduce((current, [key, value]) => format.set(current, [...path, key], value), text)
    : format.set(text, path, { ...runs, ...extras });

  // The edit was made on text, so read it back: our entry must be the only difference.
  const entry = before.entry ? { ...before.entry, ...runs } : { ...runs, ...extras };
  const wanted = withLeaf(before.root, path, entry);
  if (!isDeepStrictEqual(structuredClone(format.parse(next)), structuredClone(wanted)))
    throw new Error("adding the server would change other settings");
  return next;
}

/** The config without our server, and without a table that held nothing else. Undefined if nothing at all is left. */
export function withoutServer(client: McpClient, text: string): string | undefined {
  const { format, table } = client;
  const { root, path } = partsOf(client, text);
  const withoutEmptyTable = (config: unknown): unknown =>
    isRecord(config) && isDeepStrictEqual(config[table], {}) ? withLeaf(config, [table], undefined) : (config ?? {});
  const wanted = withoutEmptyTable(structuredClone(withLeaf(root, path, undefined)));
  const next = format.remove(text, isRecord(wanted) && table in wanted ? path : [table]);
  if (!isDeepStrictEqual(withoutEmptyTable(structuredClone(format.parse(next))), wanted))
    throw new Error("removing the server would change other settings");
  return /^[\s{}]*$/.test(next) ? undefined : next;
}
