import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { errorMessage, readSmallFile } from "../files/read.ts";
import { updateFile } from "../files/write.ts";
import { type Surroundings, typedPath } from "../session/find.ts";
import { entryIn, type ServerEntry, withServer } from "./entry.ts";
import { type Harness, SERVER_NAME } from "./harnesses.ts";
import { isTemporary, type Launch, type LaunchChoices, missingPart, serverLaunch } from "./launch.ts";

export interface AddRequest extends LaunchChoices {
  readonly project: string;
  /** A config file to edit in place of the harness's usual one. */
  readonly file?: string;
  readonly force?: boolean;
}

export interface Outcome {
  readonly lines: readonly string[];
  readonly warnings: readonly string[];
}

/** The config that has our server, else one that exists, else the one to create. */
export async function configFileOf(harness: Harness, project: string): Promise<string> {
  const existing: string[] = [];
  for (const file of harness.files.map((name) => join(project, name))) {
    if (!(await lstat(file).catch(() => undefined))) continue;
    if (await readEntry(harness, file).catch(() => undefined)) return file;
    existing.push(file);
  }
  return existing[0] ?? join(project, harness.files[0] ?? harness.snippet);
}

export async function readEntry(harness: Harness, file: string): Promise<ServerEntry | undefined> {
  return entryIn(harness, (await readSmallFile(file)) ?? "");
}

/** Registers the MCP server with a harness. Rejects, with the mend, when its config has to be left as it is. */
export async function addServer(harness: Harness, request: AddRequest, around: Surroundings): Promise<Outcome> {
  const { project } = request;
  const file = request.file ? typedPath(request.file, around) : await configFileOf(harness, project);
  const snippet = join(project, harness.snippet);
  const launch = serverLaunch(request, around);
  const isChosen = Boolean(request.force || request.command || request.provider);

  const result = await merge(harness, file, launch, isChosen, { ...around, cwd: project }).catch(
    async (error: unknown) => {
      const refusal = `${file} was not changed: ${errorMessage(error)}. Mend that and run this again`;
      if (file === snippet) throw new Error(`${refusal}.`);
      const copy = await updateFile(snippet, () => withServer(harness, "", launch)).then(
        () => `, or copy the entry from ${snippet}`,
        () => "",
      );
      throw new Error(`${refusal}${copy}.`);
    },
  );
  if (result === "kept")
    return {
      lines: [
        `${file} already has a "${SERVER_NAME}" server with another command. It was kept; --force replaces the command.`,
      ],
      warnings: [],
    };

  const missing = await missingPart(launch, around);
  return {
    lines: [
      `${RESULTS[result]} ${file}.`,
      ...(file === snippet
        ? [`Copy the entry into the harness's own config, or merge it with \`jev add ${harness.name} --file CONFIG\`.`]
        : []),
      harness.next,
    ],
    warnings: [
      ...(missing ? [`${missing} was not found, so the server cannot start yet.`] : []),
      ...(isTemporary(launch)
        ? ["This copy of jev is in npx's cache, which does not last. Install it, then run this again with --force."]
        : []),
    ],
  };
}

const RESULTS = {
  added: `Added the "${SERVER_NAME}" server to`,
  updated: `Updated the "${SERVER_NAME}" server's command in`,
  same: `Nothing to change: the "${SERVER_NAME}" server is already in`,
};

async function merge(
  harness: Harness,
  file: string,
  launch: Launch,
  isChosen: boolean,
  around: Surroundings,
): Promise<keyof typeof RESULTS | "kept"> {
  const entry = await readEntry(harness, file);
  if (entry?.isRemote) throw new Error(`its "${SERVER_NAME}" server is a remote one, which needs another name`);
  if (isDeepStrictEqual(entry?.launch, launch)) return "same";
  // A command that works may be the user's own wrapper. One that is gone is what a moved install leaves behind.
  if (entry?.launch && !isChosen && (await missingPart(entry.launch, around)) === undefined) return "kept";
  const options =
    entry?.launch?.includes("mcp") && !isChosen ? entry.launch.slice(entry.launch.indexOf("mcp") + 1) : [];
  await updateFile(file, (text = "") => withServer(harness, text, [...launch, ...options]));
  return entry ? "updated" : "added";
}
