import { realpath } from "node:fs/promises";
import { PACKAGE_NAME } from "../../lib/package.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { type CheckResult, fault, ok, warning } from "../doctor/check.ts";
import { type Host, type HostInstallation, type Installation, sourceOrFolder } from "../installer.ts";
import { makePermanent, permanentFolder } from "./permanent-copy.ts";
import { isOnPath } from "./programs.ts";

export async function hostsOnPath(hosts: readonly Host[], around: Surroundings): Promise<Host[]> {
  const found = await Promise.all(hosts.map(({ name }) => isOnPath(name, around)));
  return hosts.filter((_, index) => found[index]);
}

/** Whether `host` lists this copy, for the user or for this project, and which other copies it lists. */
export async function copiesIn(
  host: Host,
  around: Surroundings,
): Promise<{ isListed: boolean; others: HostInstallation[] }> {
  const listed = await host.installations(around);
  const real = (path: string): Promise<string> => realpath(path).catch(() => path);
  const [ours, ...theirs] = await Promise.all(
    [permanentFolder(around.home), ...listed.map((one) => one.folder)].map(real),
  );
  const others = listed.filter((_, index) => theirs[index] !== ours);
  return { isListed: listed.some((one) => !others.includes(one) && !one.needsRepair), others };
}

export function describeCopy(copy: Installation): string {
  const kind = {
    ready: "another copy",
    absent: "a copy that is gone",
    unbuilt: "a copy that is not built",
    "earlier plugin": `the earlier ${PACKAGE_NAME}`,
  };
  return `${kind[copy.state]} (${sourceOrFolder(copy)})`;
}

/** Makes this copy the only one that the host loads. Other copies are removed only with `replace`. */
export async function register(host: Host, replace: boolean, around: Surroundings): Promise<CheckResult[]> {
  const { name } = host;
  if (!(await isOnPath(name, around)))
    return [fault(`${name} is not on PATH`, `Install it or add it to PATH, then run \`jev init --host ${name}\`.`)];

  const folder = permanentFolder(around.home);
  const { isListed, others } = await copiesIn(host, around);
  if (others.length > 0 && !replace) {
    const isUsable = others.every(({ state }) => state === "ready");
    const detail = `${name} lists ${others.map(describeCopy).join(" and ")}, and was left as it is`;
    return [(isUsable ? warning : fault)(detail, `To use this copy alone, run \`jev init --host ${name} --replace\`.`)];
  }
  const shared = others.find(({ scope }) => scope === "project");
  if (shared)
    return [fault(`this project has ${describeCopy(shared)} for ${name}`, `Remove it from ${shared.listedIn}.`)];

  await makePermanent(around.home);
  for (const other of others) await host.remove(other, around);
  if (!isListed) await host.install(folder, around);

  const after = await copiesIn(host, around);
  if (!after.isListed || after.others.length > 0)
    return [
      fault(
        `${name} reported no error, but its settings do not list this copy alone`,
        `Check that \`${name}\` is the coding agent, then run \`${host.installCommand(folder)}\`.`,
      ),
    ];
  const replaced = others.length > 0 ? `, in place of ${others.map(describeCopy).join(" and ")}` : "";
  const approval = host.approval && !isListed ? `. ${host.approval}` : "";
  return [ok(`${name} ${isListed ? "already loads" : "now loads"} ${folder}${replaced}${approval}`)];
}
