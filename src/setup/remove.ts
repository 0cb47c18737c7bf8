import { rm } from "node:fs/promises";
import { join } from "node:path";
import { readSmallFile } from "../lib/files/read.ts";
import { updateFile } from "../lib/files/write.ts";
import { PACKAGE_NAME } from "../lib/package.ts";
import type { Surroundings } from "../lib/surroundings.ts";
import { errorMessage } from "../lib/text/error.ts";
import { type CheckResult, fault, ok, warning } from "./doctor/check.ts";
import { entryIn, withoutServer } from "./entry.ts";
import { type Editor, removeExplorer } from "./init/editors.ts";
import { copyFolder } from "./init/permanent-copy.ts";
import type { Step } from "./init/plan.ts";
import { isOnPath } from "./init/programs.ts";
import { type Host, type HostInstallation, sourceOrFolder } from "./installer.ts";
import { type McpClient, SERVER_NAME } from "./mcp-clients.ts";

export interface Removal {
  readonly hosts: readonly Host[];
  readonly clients: readonly McpClient[];
  readonly editors: readonly Editor[];
  /** A config that `jev add --file` edited. */
  readonly file?: string;
}

async function ourCopies(host: Host, around: Surroundings): Promise<HostInstallation[]> {
  return (await host.installations(around)).filter(({ state }) => state !== "earlier plugin");
}

async function unregister(host: Host, around: Surroundings): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  const isTheUsers = ({ scope }: HostInstallation): boolean => scope === "user";
  const own = (await ourCopies(host, around)).filter(isTheUsers);
  for (const copy of own) {
    await host.remove(copy, around).catch(async (error: unknown) => {
      if (await isOnPath(host.name, around)) throw error;
      throw new Error(`${host.name} is not on PATH, and ${copy.listedIn} lists the plugin`);
    });
  }
  const left = await ourCopies(host, around);
  for (const copy of left) {
    const detail = `${host.name} still lists ${sourceOrFolder(copy)}${isTheUsers(copy) ? "" : " for this project"}`;
    results.push((isTheUsers(copy) ? fault : warning)(detail, `Remove it from ${copy.listedIn}.`));
  }
  return own.length > 0 && left.length === 0 ? [ok(`${host.name} no longer loads the plugin`)] : results;
}

/** Only an entry that starts a `jev mcp` is ours. */
async function removeServer(client: McpClient, file: string): Promise<CheckResult[]> {
  try {
    const text = await readSmallFile(file);
    if (!text?.includes(SERVER_NAME) || !entryIn(client, text)?.launch?.includes("mcp")) return [];
    let isEmpty = false;
    await updateFile(file, (current = "") => {
      const next = withoutServer(client, current);
      isEmpty = next === undefined;
      return next;
    });
    if (isEmpty) await rm(file);
    return [ok(isEmpty ? `deleted ${file}, which held only the server` : `took the server out of ${file}`)];
  } catch (error) {
    return [fault(`${file} was not changed: ${errorMessage(error)}`, `Take its "${SERVER_NAME}" server out by hand.`)];
  }
}

/** The copy that `jev init` made of one from npx goes once no host loads it. */
async function removeCopy(known: readonly Host[], around: Surroundings): Promise<CheckResult[]> {
  const folder = copyFolder(around.home);
  const listed = (await Promise.all(known.map((host) => host.installations(around)))).flat();
  if (listed.length > 0 || (await readSmallFile(join(folder, "package.json"))) === undefined) return [];
  await rm(folder, { recursive: true });
  return [ok(`deleted the copy of ${PACKAGE_NAME} in ${folder}`)];
}

/** What takes out all that `jev init` and `jev add` put in. Settings, presets, cases and sessions stay. */
export function removalSteps(
  { hosts, clients, editors, file }: Removal,
  known: readonly Host[],
  around: Surroundings,
): Step[] {
  const filesOf = (client: McpClient): string[] =>
    file ? [file] : [...client.files, client.snippet].map((name) => join(around.cwd, name));
  return [
    ...hosts.map((host) => ({ name: "host", run: () => unregister(host, around) })),
    ...clients.flatMap((client) =>
      filesOf(client).map((each) => ({ name: "mcp", run: () => removeServer(client, each) })),
    ),
    ...editors.map((editor) => ({ name: "editor", run: () => removeExplorer(editor, around) })),
    ...(hosts.length > 0 ? [{ name: "package", run: () => removeCopy(known, around) }] : []),
  ];
}
