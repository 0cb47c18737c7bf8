import { dirname, resolve } from "node:path";
import { names, operands, optionValues, type SimpleCommand } from "../../shell/command.ts";
import type { Check } from "./check.ts";

/** More than anyone types; a generated list is cut. */
const MAX_NAMED = 50;
/** macOS allows no longer path. */
const MAX_PATH_CHARS = 1024;

interface Selectors {
  readonly directory?: string;
  /** Options that name the project's file, or its folder. */
  readonly project?: string;
  readonly packages?: string;
  /** Options that leave a package out. */
  readonly excluded?: string;
}

const SELECTORS: readonly (readonly [RegExp, Selectors])[] = [
  [/^(g?make|ninja|go)$/, { directory: "-C --directory" }],
  [/^cargo$/, { directory: "-C", project: "--manifest-path", packages: "-p --package", excluded: "--exclude" }],
  [/^mvnw?$/, { project: "-f --file", packages: "-pl --projects" }],
  [/^gradlew?$/, { directory: "-p --project-dir" }],
  [/^(tsc|tsgo|vue-tsc|pyright)$/, { project: "-p --project" }],
  [/^(vitest|jest)$/, { directory: "--root --rootDir --dir" }],
  [
    /^(turbo|lerna|nx)$/,
    { directory: "--cwd", packages: "--filter -F --scope --projects -p", excluded: "--exclude --ignore" },
  ],
  [/^swift$/, { directory: "--package-path" }],
  [/^(composer|deno)$/, { directory: "--working-dir -d --cwd" }],
];
/** Options whose value can look like a path and is not what is checked. */
const NOT_TARGETS = names(
  "-c -k -t -o -r -m -run --config --ignore --deselect --cov --junitxml --settings --reporter --require --import --outDir --exclude --grep --tests --filter --cwd --ignore-glob --ignore-pattern --exclude-pattern --testPathIgnorePatterns --skip -skip --shard --testNamePattern",
);
const SOURCE_FILE = /\.(py|[cm]?[jt]sx?|rb|go|rs|php|exs?|java|kt|cs|csproj|sln|swift|dart|c|cc|cpp|bats|t|vue)$/;
const SOURCE_FOLDER = /^(tests?|specs?|src|lib|app|__tests__)$/;

/** The part of the project that a check covers, as far as its words show. */
export function checkedPlacesOf(command: SimpleCommand): Pick<Check, "directory" | "packages" | "targets"> {
  const selectors = SELECTORS.find(([programs]) => programs.test(command.program))?.[1] ?? {};
  const values = (options: string | undefined): string[] =>
    options === undefined ? [] : optionValues(command.args, names(options));
  const projects = values(selectors.project).map((path) => (/\.(toml|xml|json)$/.test(path) ? dirname(path) : path));
  const folders = [...values(selectors.directory), ...projects].filter((path) => !command.dynamic.includes(path));
  const directory = resolve(command.directory, ...folders);

  const words = operands(command.args, [...NOT_TARGETS, ...Object.values(selectors).flatMap(names)]);
  const listed = (options: string | undefined): string[] => values(options).flatMap((list) => list.split(","));
  const excluded = listed(selectors.excluded).map((name) => `!${name}`);
  const selected = [...listed(selectors.packages), ...packagesInTasks(command, words), ...excluded];
  const packages = [...new Set([...command.packages, ...selected])].filter((name) => name !== "");

  const paths = words
    .slice(0, MAX_NAMED)
    .filter(
      (word) =>
        word.length <= MAX_PATH_CHARS && !/[=$\s]|:\/\/|(^|\/)(run_?tests|manage|setup)\.py$|bin\/\w+$/.test(word),
    )
    .map((word) => word.replace(/(::.*|:\d+|\.\.\.)$/, "").replace(/[^/]{0,255}[*?{[].*/, ""))
    .filter((word) => word.includes("/") || isSourceFile(word) || isFolderWord(word, command));
  const base = selectors.directory?.includes("-C") && command.program !== "cargo" ? directory : command.directory;
  const targets = [...new Set(paths.map((path) => resolve(base, path)))];
  return { directory, packages: packages.slice(0, MAX_NAMED), targets };
}

/** Gradle's `:api:test`, and Nx's `run api:test` and `test api`. */
function packagesInTasks({ program, args }: SimpleCommand, words: readonly string[]): string[] {
  if (program === "nx") {
    const [verb = "", project] = operands(args, names("-t -c --target --targets --configuration"));
    return project === undefined || /^(run-many|affected)/.test(verb) ? [] : project.split(":", 1);
  }
  if (!program.startsWith("gradle")) return [];
  const skipped = optionValues(args, names("-x --exclude-task"));
  const tasks = words.filter((task) => task.includes(":") && !skipped.includes(task));
  return tasks.map((task) => task.slice(0, task.lastIndexOf(":")));
}

export function isSourceFile(path: string): boolean {
  return SOURCE_FILE.test(path);
}

/** In `pytest tests` the word is a folder; in `cargo test` and `rake spec` it is a subcommand. */
function isFolderWord(word: string, { program }: SimpleCommand): boolean {
  return (
    SOURCE_FOLDER.test(word) &&
    /^(pytest|jest|vitest|mocha|rspec|phpunit|eslint|mypy|ruff|flake8|pylint)$/.test(program)
  );
}
