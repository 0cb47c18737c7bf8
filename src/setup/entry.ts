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

function partsOf({ format, table }: McpClient, text: string) {
  const root = tableOrNothing(format.parse(text), "the file");
  const servers = tableOrNothing(root?.[table], table);
  return { root, servers, entry: tableOrNothing(servers?.[SERVER_NAME], `${table}.${SERVER_NAME}`) };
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
  const { format, table, extras } = client;
  const path = [table, SERVER_NAME];
  const before = partsOf(client, text);
  const runs = client.runs(launch);
  const changed = Object.entries(runs).filter(([key, value]) => !isDeepStrictEqual(before.entry?.[key], value));
  const next = before.entry
    ? changed.reduce((current, [key, value]) => format.set(current, [...path, key], value), text)
    : format.set(text, path, { ...runs, ...extras });

  // The edit was made on text, so read it back: our entry must be the only difference.
  const entry = before.entry ? { ...before.entry, ...runs } : { ...runs, ...extras };
  const wanted = { ...before.root, [table]: { ...before.servers, [SERVER_NAME]: entry } };
  if (!isDeepStrictEqual(structuredClone(format.parse(next)), structuredClone(wanted)))
    throw new Error("adding the server would change other settings");
  return next;
}
