import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readSmallFile } from "../lib/files/read.ts";
import { updateFile } from "../lib/files/write.ts";
import { typedPath } from "../lib/paths/resolve.ts";
import type { Surroundings } from "../lib/surroundings.ts";
import { errorMessage } from "../lib/text/error.ts";
import { entryIn, type ServerEntry, withServer } from "./entry.ts";
import { ignoreLocalFiles, type SetupMessages } from "./install.ts";
import { isTemporary, type Launch, type LaunchChoices, missingPart, serverLaunch } from "./launch.ts";
import { type McpClient, SERVER_NAME } from "./mcp-clients.ts";

interface AddRequest extends LaunchChoices {
  readonly project: string;
  /** A config file to edit in place of the harness's usual one. */
  readonly file?: string;
  readonly force?: boolean;
}

/** The config that has our server, else one that exists, else the one to create. */
export async function configFileOf(client: McpClient, project: string): Promise<string> {
  const existing: string[] = [];
  for (const file of client.files.map((name) => join(project, name))) {
    if (!(await lstat(file).catch(() => undefined))) continue;
    if (await readEntry(client, file).catch(() => undefined)) return file;
    existing.push(file);
  }
  return existing[0] ?? join(project, client.files[0] ?? client.snippet);
}

export async function readEntry(client: McpClient, file: string): Promise<ServerEntry | undefined> {
  return entryIn(client, (await readSmallFile(file)) ?? "");
}

const RESULTS = {
  added: `Added the "${SERVER_NAME}" server to`,
  updated: `Updated the "${SERVER_NAME}" server's command in`,
  same: `Nothing to change: the "${SERVER_NAME}" server is already in`,
  kept: `Kept the "${SERVER_NAME}" server's own command, which --force would replace, in`,
};
const TEMPORARY = "This copy of jev is in npx's cache, which does not last. Install it, then add again with --force.";

/** Registers the MCP server with a harness. Rejects, saying what to do, when its config has to be left as it is. */
export async function addServer(client: McpClient, request: AddRequest, around: Surroundings): Promise<SetupMessages> {
  const file = request.file ? typedPath(request.file, around) : await configFileOf(client, request.project);
  const snippet = join(request.project, client.snippet);
  const launch = serverLaunch(request, around);
  const result = await merge(client, file, launch, request, around).catch(async (error: unknown) => {
    const refusal = `${file} was not changed: ${errorMessage(error)}. Mend that and run this again`;
    if (file === snippet) throw new Error(`${refusal}.`);
    await updateFile(snippet, () => withServer(client, "", launch)).catch(() => {
      throw new Error(`${refusal}.`, { cause: error });
    });
    await ignoreLocalFiles(request.project);
    throw new Error(`${refusal}, or copy the entry from ${snippet}.`, { cause: error });
  });

  if (file === snippet) await ignoreLocalFiles(request.project);

  const copy = `Copy the entry into the harness's own config, or merge it with \`jev add ${client.name} --file CONFIG\`.`;
  const lines = [`${RESULTS[result]} ${file}.`, ...(file === snippet ? [copy] : []), client.next];
  if (result === "kept") return { lines, warnings: [] };
  const missing = await missingPart(launch, around);
  const warnings = [
    missing ? `${missing} was not found, so the server cannot start yet.` : [],
    isTemporary(launch) ? TEMPORARY : [],
  ];
  return { lines, warnings: warnings.flat() };
}

async function merge(
  client: McpClient,
  file: string,
  launch: Launch,
  { force, command, provider, project }: AddRequest,
  around: Surroundings,
): Promise<keyof typeof RESULTS> {
  const entry = await readEntry(client, file);
  if (entry?.isRemote) throw new Error(`its "${SERVER_NAME}" server is a remote one, which needs another name`);
  const old = entry?.launch;
  const oldOptions = old?.includes("mcp") ? old.slice(old.indexOf("mcp") + 1) : [];
  const wanted: Launch = force || provider ? launch : [...launch, ...oldOptions];
  if (isDeepStrictEqual(old, wanted)) return "same";
  // A command that exists may be the user's own wrapper, so it stays. A missing one is left over from a moved install.
  const isChosen = force || command || provider;
  if (old && !isChosen && (await missingPart(old, { ...around, cwd: project })) === undefined) return "kept";
  await updateFile(file, (text = "") => withServer(client, text, wanted));
  return entry ? "updated" : "added";
}
