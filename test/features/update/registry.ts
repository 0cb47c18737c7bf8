import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { CHECKOUT } from "../../support/host.ts";
import { loopback } from "../../support/loopback.ts";

export const NAME = "omo-jev-plugin";

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "jev-update-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
}

/** This checkout's build, as the given release. */
function release(folder, version) {
  put(join(folder, "package.json"), { name: NAME, version, type: "module", pi: { extensions: ["./index.js"] } });
  for (const name of ["index.js", "dist"])
    cpSync(join(CHECKOUT, name), join(folder, name), { recursive: true, filter: (path) => !path.endsWith(".map") });
}

/** Lays out release 1.0.0 as a host does on `install`, and gives its folder. */
export function placeCopy(hostFolder, { source = `npm:${NAME}`, saved = "^1.0.0", settings = {} } = {}) {
  const folder = join(hostFolder, "npm/node_modules", NAME);
  release(folder, "1.0.0");
  put(join(hostFolder, "npm/package.json"), { private: true, dependencies: { [NAME]: saved } });
  put(join(hostFolder, "settings.json"), { packages: [source], ...settings });
  return folder;
}

/** A registry on loopback that holds one release. */
export async function registryWith(version) {
  const folder = scratchFolder();
  const registry = await loopback((response, { path }) => {
    if (path === "/release.tgz") {
      release(join(folder, "package"), version);
      return void response.end(execFileSync("tar", ["-cz", "package"], { cwd: folder, maxBuffer: 2 ** 26 }));
    }
    const versions = { [version]: { name: NAME, version, dist: { tarball: `${registry.url}/release.tgz` } } };
    response.writeHead(path === `/${NAME}` ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify({ name: NAME, "dist-tags": { latest: version }, versions }));
  });
  return registry;
}
