import { basename, extname, relative, sep } from "node:path";
import { isInside } from "../lib/paths/resolve.ts";
import { names } from "../shell/command.ts";

/** Folders whose children are packages. */
export const PACKAGE_HOLDERS = names("packages apps crates services libs modules plugins");

/** No test, build or lint is owed for changing prose, pictures or logs, unless a test reads them. */
const NOT_CODE = names(".md .mdx .rst .adoc .txt .log .out .patch .diff .png .jpg .jpeg .gif .svg .pdf");
const TEST_INPUT = /^(?:__)?(?:fixtures?|test[-_]?data|snapshots?|goldens?)(?:__)?$/;
const BUILD_INPUT = /^(?:CMakeLists|requirements.*|constraints)\.txt$/;
const NOT_CODE_NAME = /^(?:LICEN[CS]E|NOTICE|README|CHANGELOG|AUTHORS|\.gitignore)$/;
const LEFTOVER =
  /\.(?:bak|orig|rej|tmp|sw[op]|pid|py[co]|o|class|tsbuildinfo|lcov|prof(?:raw|data))$|~$|^(?:\.DS_Store|\.\w+cache|\.coverage(?:\..*)?|\.phpunit\.result\.cache|(?:coverage|junit)\.xml|lcov\.info)$/;
const SCRATCH_OR_SETTINGS = /^(?:\/private|[A-Za-z]:)?[/\\](?:tmp|var|dev|etc)[/\\]|[/\\](?:\.|Temp[/\\])/;

/** Tools write these, at any depth. */
const CACHE_FOLDER =
  /^(?:node_modules|__pycache__|htmlcov|\.[\w-]*cache|.*\.(?:egg|dist)-info|\.(?:git|venv|tox|nox|eggs|hypothesis|gradle|next|nuxt|svelte-kit|turbo|nx|vite|nyc_output|dart_tool|build|terraform|idea))$/;
const AGENT_STATE = names(".omo .omp .pi .senpi .sisyphus .contexty .jev .opencode .claude .codex .cursor .serena");
/** These are output beside a package's manifest, and ordinary names among its sources. */
const OUTPUT_FOLDER = names("dist coverage target build out obj venv test-results playwright-report");
const SOURCE_FOLDER = names("src lib app test tests __tests__ spec internal pkg cmd scripts");
/** Builds don't put these at the top of their output, so `build/release.sh` and `coverage/report.py` are source. */
const WRITTEN_SOURCE = /(?<!\.d)\.(?:[cm]?tsx?|go|rs|py|rb|sh|java|kt)$/;

/** Whether a change to this file could change what a check finds. Only its path is read. */
export function isProjectCode(root: string, path: string): boolean {
  const name = basename(path);
  if (LEFTOVER.test(name) || (!isInside(root, path) && SCRATCH_OR_SETTINGS.test(path))) return false;
  const segments = relative(root, path).split(sep);
  if (segments.some((segment) => CACHE_FOLDER.test(segment) || AGENT_STATE.includes(segment))) return false;
  if (isOutput(segments) || NOT_CODE_NAME.test(name)) return false;
  if (BUILD_INPUT.test(name) || !NOT_CODE.includes(extname(name).toLowerCase())) return true;
  return name !== "README.md" && segments.some((segment) => TEST_INPUT.test(segment));
}

function isOutput(segments: readonly string[]): boolean {
  for (const [at, segment] of segments.entries()) {
    if (PACKAGE_HOLDERS.includes(segments[at - 1] ?? "")) continue;
    const next = segments[at + 1];
    if (OUTPUT_FOLDER.includes(segment)) {
      // A file may have such a name too: `bin/build`.
      if (next === undefined) return at === 0;
      return next !== "src" && !(at === segments.length - 2 && WRITTEN_SOURCE.test(next));
    }
    // Gradle's templates call their projects `app` and `lib`.
    const isGradleOutput = next === "build" && (segment === "app" || segment === "lib");
    if (SOURCE_FOLDER.includes(segment) && !isGradleOutput) return false;
  }
  return false;
}

/** Whether a tool wrote this, and can write it again. Only its path is read. */
export function isGenerated(root: string, path: string): boolean {
  const segments = relative(root, path).split(sep);
  return LEFTOVER.test(basename(path)) || segments.some((segment) => CACHE_FOLDER.test(segment)) || isOutput(segments);
}

/** Whether it lies in a folder where an agent's harness, or this plugin, keeps its state. */
export function isAgentState(root: string, path: string): boolean {
  return relative(root, path)
    .split(sep)
    .some((segment) => AGENT_STATE.includes(segment));
}
