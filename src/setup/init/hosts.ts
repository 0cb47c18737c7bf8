import { realpath } from "node:fs/promises";
import { join, sep } from "node:path";
import { findInstallations, type Installation } from "../../adapters/pi/install/installations.ts";
import { HOST_NAMES } from "../../adapters/pi/sessions/find.ts";
import { PACKAGE_NAME } from "../../lib/package.ts";
import { typedPath } from "../../lib/paths/resolve.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { type Finding, fault, ok, warning } from "../doctor/check.ts";
import { lastingFolder, makeLasting } from "./permanent-copy.ts";
import { isOnPath, runInHome } from "./programs.ts";

/** Each is also the name of its command. */
export const HOSTS = [...HOST_NAMES, "omp"] as const;
export type Host = (typeof HOSTS)[number];

export async function findHosts(around: Surroundings): Promise<Host[]> {
  const found = await Promise.all(HOSTS.map((host) => isOnPath(host, around)));
  return HOSTS.filter((_, index) => found[index]);
}

/** What `host` lists for the user or for this project: this copy, and any others. */
export async function copiesIn(
  host: Host,
  around: Surroundings,
): Promise<{ isListed: boolean; others: Installation[] }> {
  const named = around.env[`${host.toUpperCase()}_CODING_AGENT_DIR`];
  const agentDir = named && host !== "omp" ? typedPath(named, around) : join(around.home, `.${host}`);
  const folders = [agentDir, ...(around.cwd === around.home ? [] : [join(around.cwd, `.${host}`)])];
  const listed = (await findInstallations(around)).filter(({ listedIn }) =>
    folders.some((folder) => listedIn.startsWith(folder + sep)),
  );
  const real = (path: string): Promise<string> => realpath(path).catch(() => path);
  const [ours, ...theirs] = await Promise.all(
    [lastingFolder(around.home), ...listed.map((one) => one.folder)].map(real),
  );
  const others = listed.filter((_, index) => theirs[index] !== ours);
  return { isListed: others.length < listed.length, others };
}

export function describeCopy({ state, source, folder }: Installation): string {
  const kind = {
    ready: "another copy",
    absent: "a copy that is gone",
    unbuilt: "a copy that is not built",
    "earlier plugin": `the earlier ${PACKAGE_NAME}`,
  };
  return `${kind[state]} (${isRemote(source) ? source : folder})`;
}

/** As opposed to a path, which a host's settings hold relative to themselves. */
const isRemote = (source: string): boolean => /^\w{2,}:/.test(source);

function removal(host: Host, { source, folder }: Installation): string[] {
  return host === "omp" ? ["plugin", "uninstall", PACKAGE_NAME] : ["remove", isRemote(source) ? source : folder];
}

/** Leaves the host with one copy. Its own command makes the change, since the settings' format and lock are the host's. */
export async function register(host: Host, replace: boolean, around: Surroundings): Promise<Finding[]> {
  if (!(await isOnPath(host, around)))
    return [fault(`${host} is not on PATH`, `Install it or add it to PATH, then run \`jev init --host ${host}\`.`)];

  const folder = lastingFolder(around.home);
  const { isListed, others } = await copiesIn(host, around);
  if (others.length > 0 && !replace) {
    const isUsable = others.every(({ state }) => state === "ready");
    const detail = `${host} lists ${others.map(describeCopy).join(" and ")}, and was left as it is`;
    return [(isUsable ? warning : fault)(detail, `To use this copy alone, run \`jev init --host ${host} --replace\`.`)];
  }

  for (const other of others) {
    // A project's list is its team's.
    if (around.cwd !== around.home && other.listedIn.startsWith(join(around.cwd, `.${host}`) + sep))
      return [fault(`this project has ${describeCopy(other)} for ${host}`, `Remove it from ${other.listedIn}.`)];
  }
  await makeLasting(around.home);
  for (const other of others) await runInHome(host, removal(host, other), around);
  if (!isListed) await runInHome(host, ["install", folder], around);

  const after = await copiesIn(host, around);
  if (!after.isListed || after.others.length > 0)
    return [
      fault(
        `${host} reported no error, but its settings do not list this copy alone`,
        `Check that \`${host}\` is the coding agent, then run \`${host} install ${folder}\`.`,
      ),
    ];
  const replaced = others.length > 0 ? `, in place of ${others.map(describeCopy).join(" and ")}` : "";
  return [ok(`${host} ${isListed ? "already loads" : "now loads"} ${folder}${replaced}`)];
}
