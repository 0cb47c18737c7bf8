// Installs the plugin from its packed tarball, and the real harnesses, for the drivers in this folder.
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { name, version } from "../../../package.json" with { type: "json" };
import { CHECKOUT } from "../../support/host.ts";

/** The releases that docs/harnesses.md names. */
const NPM_PROGRAMS = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3", "opencode-ai@1.19.5"];
const OPENCODE_2 = "@opencode/cli@2.2.5";
const HERMES = "hermes-agent==0.19.0";

declare module "vitest" {
  interface ProvidedContext {
    /** The installed package's folder. Its command is `dist/cli.js`. */
    installedPackage: string;
    /** For each harness, the folder that holds its command, to go first on PATH. */
    programFolders: Record<"claude" | "codex" | "opencode1" | "opencode2" | "hermes", string>;
  }
}

const run = (program, ...args) =>
  execFileSync(program, args, { cwd: CHECKOUT, stdio: ["ignore", "ignore", "inherit"] });
const npmInstall = (prefix, ...packages) =>
  run("npm", "install", "--no-audit", "--no-fund", "--prefix", prefix, ...packages);

function installPrograms(folder: string): void {
  npmInstall(folder, ...NPM_PROGRAMS);
  npmInstall(join(folder, "oc2"), OPENCODE_2);
  run("python3", "-m", "venv", join(folder, "hermes"));
  run(join(folder, "hermes/bin/pip"), "install", "--quiet", HERMES);
}

/** `JEV_TEST_PROGRAMS` names a folder that `installPrograms` has filled before. */
export default function setup(project: TestProject): () => void {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "jev-programs-")));
  const programs = process.env.JEV_TEST_PROGRAMS ?? join(scratch, "programs");
  if (!process.env.JEV_TEST_PROGRAMS) installPrograms(programs);
  run("npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", scratch);
  npmInstall(join(scratch, "plugin"), join(scratch, `${name}-${version}.tgz`));

  const bin = join(programs, "node_modules/.bin");
  project.provide("installedPackage", join(scratch, "plugin/node_modules", name));
  project.provide("programFolders", {
    claude: bin,
    codex: bin,
    opencode1: bin,
    opencode2: join(programs, "oc2/node_modules/.bin"),
    hermes: join(programs, "hermes/bin"),
  });
  return () => rmSync(scratch, { recursive: true, force: true });
}
