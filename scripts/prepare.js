// Builds dist/ on `npm install`, `npm pack` and installs from Git.
// Plain JavaScript with no dependencies: hosts run it in a fresh clone after `npm install --omit=dev`.
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const BUILD_INPUTS = ["src", "scripts", "tsconfig.json", "tsup.config.ts", "package-lock.json"];

/** Most of the development install by size, and none of it is needed to bundle. */
const CHECK_TOOLS = /^(@biomejs\/|@earendil-works\/|@types\/|(bun|fast-check|tsx|vitest)$)/;

/** Prints to stderr, because callers parse the stdout of `npm pack`. */
function run(command, cwd) {
  execSync(command, { cwd, stdio: ["ignore", process.stderr, process.stderr] });
}

/** Installs the bundler and the libraries, at their locked versions, in a folder that is then thrown away. */
function buildWithBorrowedTools() {
  const folder = mkdtempSync(join(tmpdir(), "jev-build-"));
  try {
    for (const input of BUILD_INPUTS) cpSync(input, join(folder, input), { recursive: true });
    const manifest = JSON.parse(readFileSync("package.json", "utf8"));
    const needed = Object.entries(manifest.devDependencies).filter(([name]) => !CHECK_TOOLS.test(name));
    manifest.devDependencies = Object.fromEntries(needed);
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
    // The flags undo settings inherited from the install that is running this script.
    run("npm install --prefix . --include=dev --global=false --ignore-scripts --no-audit --no-fund", folder);
    run("npm run build --prefix . --global=false", folder);
    cpSync(join(folder, "dist"), "dist", { recursive: true });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

if (existsSync("node_modules/tsup")) run("npm run build --global=false", ".");
else buildWithBorrowedTools();
