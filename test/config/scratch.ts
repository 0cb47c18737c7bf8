import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { loadConfig } from "../../src/config/load.ts";

export function put(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(
    file,
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
  );
}

/** A home directory and a repository, each with the config given, removed after the test. */
export function scratch(global?, project?) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "jev-config-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const home = join(root, "home");
  const cwd = join(root, "repo");
  const globalFile = join(home, ".omo", "jev-plugin.jsonc");
  const projectFile = join(cwd, ".omo", "jev-plugin.jsonc");
  mkdirSync(home);
  mkdirSync(join(cwd, ".git"), { recursive: true });
  if (global !== undefined) put(globalFile, global);
  if (project !== undefined) put(projectFile, project);
  const load = (options = {}) => loadConfig({ cwd, home, projectTrusted: true, maintain: true, ...options });
  return { root, home, cwd, globalFile, projectFile, load };
}
