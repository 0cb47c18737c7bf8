import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { appendItem, removeKey } from "../../../lib/files/jsonc-edit.ts";
import { parseJson } from "../../../lib/files/parse.ts";
import { readSmallFile } from "../../../lib/files/read.ts";
import { updateFile } from "../../../lib/files/write.ts";
import { PACKAGE_NAME } from "../../../lib/package.ts";
import { typedPath } from "../../../lib/paths/resolve.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import { type CheckResult, fault, ok, warning } from "../../../setup/doctor/check.ts";
import { withoutEmpty } from "../../../setup/formats/empty.ts";
import { json } from "../../../setup/formats/json.ts";
import type { Host, HostInstallation, Installation, Installer } from "../../../setup/installer.ts";
import { fieldsOf } from "../messages.ts";
import { LIST_KEYS, type ListedPlugin, listedPlugins, settingsIn, sourcesIn, userFiles } from "./config-files.ts";

const REPLACE = "Run `jev init --host opencode --replace`.";

const isNamed = (source: string, name: string): boolean => source === name || source.startsWith(`${name}@`);

async function inspect({ file, scope, source }: ListedPlugin, around: Surroundings): Promise<HostInstallation[]> {
  const found = (folder: string, state: Installation["state"]): HostInstallation[] => [
    { listedIn: file, scope, source, folder, state },
  ];
  // OpenCode fetches a package that is named, into a cache of its own.
  if (isNamed(source, PACKAGE_NAME)) return found(source, "ready");
  const folder = source.startsWith("file:///")
    ? fileURLToPath(source)
    : typedPath(source, { ...around, cwd: dirname(file) });
  const { name, bin } = fieldsOf(parseJson(await readSmallFile(join(folder, "package.json")).catch(() => undefined)));
  if (name === undefined) return source.includes(PACKAGE_NAME) && !existsSync(folder) ? found(folder, "absent") : [];
  if (name !== PACKAGE_NAME) return [];
  if (bin === undefined) return found(folder, "earlier plugin");
  return found(folder, existsSync(join(folder, "dist", "opencode.js")) ? "ready" : "unbuilt");
}

async function installations(around: Surroundings): Promise<HostInstallation[]> {
  return (await Promise.all((await listedPlugins(around)).map((listed) => inspect(listed, around)))).flat();
}

/** One file's list replaces another's, so ours joins the list that counts. */
async function install(folder: string, around: Surroundings): Promise<void> {
  const files = userFiles(around);
  const listing = (await listedPlugins(around)).find(({ scope }) => scope === "user")?.file;
  const file = listing ?? files.find((path) => existsSync(path)) ?? join(dirname(files[0] ?? ""), "opencode.json");
  await updateFile(file, (text = "") => {
    const settings = settingsIn(file, text);
    const key = LIST_KEYS.findLast((name) => name in settings) ?? "plugin";
    return sourcesIn(settings[key]).includes(folder) ? undefined : appendItem(text, [key], folder);
  });
}

function remove({ listedIn, source }: Installation): Promise<void> {
  return updateFile(listedIn, (text) =>
    LIST_KEYS.reduce((edited, key) => {
      const at = sourcesIn(settingsIn(listedIn, edited)[key]).indexOf(source);
      if (edited === undefined || at < 0) return edited;
      return withoutEmpty(json, removeKey(edited, [key, at]), [key]);
    }, text),
  );
}

function describe({ listedIn, folder, state }: Installation): CheckResult {
  if (state === "ready") return ok(`${listedIn} loads ${folder}`);
  if (state === "unbuilt")
    return fault(`${listedIn} loads ${folder}, which is not built`, `Run \`npm ci\` in ${folder}.`);
  return fault(`${listedIn} lists ${folder}, which holds no plugin for OpenCode`, REPLACE);
}

async function check(around: Surroundings): Promise<CheckResult[]> {
  const ours = await installations(around);
  const contexty = (await listedPlugins(around)).filter(({ source }) => source.includes("opencode-contexty"));
  const doubled = (ours.length > 0 ? contexty : []).map(({ file, source }) =>
    warning(`${file} also loads ${source}, which has the same commands and tools`, "Take it off that list."),
  );
  return [...ours.map(describe), ...doubled];
}

const host: Host = {
  name: "opencode",
  statusCommand: "/jev status",
  approval: "OpenCode asks for no approval. Restart it.",
  cannot: [
    "switching the model or the thinking level",
    "exact statuses",
    "updating itself",
    "asking before a call (version 1)",
    "rewinding in a revert",
  ],
  installations,
  install,
  remove,
  // Version 2's own command takes no folder.
  installCommand: () => "jev init --host opencode",
};

export const openCodeInstaller: Installer = { hosts: [host], check: { name: "opencode", run: check } };
