import { names, optionValues } from "./command.ts";

interface Wrapper {
  /** Subcommands after which the wrapped command starts. Without any, it starts after the options. */
  readonly verbs?: string;
  /** Options that take a value, besides those of `directory` and `packages`. */
  readonly valued?: string;
  readonly directory?: string;
  readonly packages?: string;
  /** Operands of its own, such as the duration of `timeout`. */
  readonly skip?: number;
}

const NPX: Wrapper = { valued: "-p --package", packages: "-w --workspace", directory: "--prefix" };
const UV_VALUED = "--with --with-requirements --with-editable --python -p --extra --group --env-file --from";

const WRAPPERS: ReadonlyMap<string, Wrapper> = new Map(
  Object.entries({
    env: { valued: "-u --unset", directory: "-C --chdir" },
    timeout: { valued: "-s --signal -k --kill-after", skip: 1 },
    gtimeout: { valued: "-s --signal -k --kill-after", skip: 1 },
    time: { valued: "-f -o" },
    nice: { valued: "-n" },
    sudo: { valued: "-u -g", directory: "-D" },
    xargs: { valued: "-n -P -I -L -d -a" },
    stdbuf: { valued: "-i -o -e" },
    dotenv: { valued: "-e -c -v" },
    "xvfb-run": { valued: "-s -n --server-args" },
    nyc: { valued: "-r --reporter" },
    c8: { valued: "-r --reporter" },
    "cross-env": {},
    nohup: {},
    command: {},
    exec: {},
    corepack: {},
    caffeinate: {},
    unbuffer: {},
    xcrun: {},
    npx: NPX,
    bunx: NPX,
    pnpx: NPX,
    uvx: { valued: UV_VALUED },
    uv: { verbs: "run", valued: UV_VALUED, directory: "--directory --project", packages: "--package" },
    poetry: { verbs: "run", directory: "-C --directory -P --project" },
    pipenv: { verbs: "run" },
    pipx: { verbs: "run", valued: "--spec" },
    pdm: { verbs: "run", directory: "-p --project" },
    hatch: { verbs: "run", valued: "-e --env" },
    rye: { verbs: "run" },
    pixi: { verbs: "run", valued: "-e --environment" },
    conda: { verbs: "run", valued: "-n --name -p --prefix", directory: "--cwd" },
    mamba: { verbs: "run", valued: "-n --name -p --prefix" },
    micromamba: { verbs: "run", valued: "-n --name -p --prefix" },
    coverage: { verbs: "run", valued: "--source --rcfile --include --omit" },
    bundle: { verbs: "exec" },
    rustup: { verbs: "run", skip: 1 },
    npm: { ...NPX, verbs: "exec x run run-script", valued: "--loglevel --package" },
    pnpm: { verbs: "exec dlx run", valued: "--reporter", directory: "-C --dir", packages: "--filter -F" },
    yarn: { verbs: "exec dlx run", directory: "--cwd", packages: "workspace" },
    bun: { verbs: "x run", directory: "--cwd", packages: "--filter -F" },
  }),
);

const MANAGERS = names("npm pnpm yarn bun");
const NPM_TEST = names("test t tst");
/** A manager's own subcommands. Any other word after `pnpm`, `yarn` or `bun` is a script or a local program. */
const MANAGER_BUILTINS = names(
  "install i add remove rm update up upgrade patch link ls list why info view init create publish pack pm audit config",
);
const ASSIGNMENT = /^([A-Za-z_]\w*)=/;
/** Real lines stack three or four wrappers. */
const MAX_WRAPPERS = 12;

interface Unwrapped {
  readonly program: string;
  readonly args: readonly string[];
  readonly forms: readonly (readonly string[])[];
  readonly manager?: string;
  readonly directories: readonly string[];
  readonly packages: readonly string[];
  /** The names that a wrapper such as `env` sets. */
  readonly variables: readonly string[];
}

interface Layer {
  readonly inner: readonly string[];
  /** The wrapper's own options. */
  readonly own: readonly string[];
  readonly wrapper: Wrapper;
  readonly manager?: string;
}

/** Takes wrappers off a command until the program that does the work is left. */
export function unwrap(typed: readonly string[]): Unwrapped {
  const forms = [typed];
  const directories: string[] = [];
  const packages: string[] = [];
  const variables: string[] = [];
  let words = typed;
  let manager: string | undefined;
  while (forms.length <= MAX_WRAPPERS) {
    const layer = peel(words);
    if (layer === undefined || layer.inner.length === 0) break;
    directories.push(...optionValues(layer.own, listed(layer.wrapper.directory)));
    packages.push(...optionValues(layer.own, listed(layer.wrapper.packages)));
    if (layer.manager === undefined) variables.push(...layer.own.flatMap((word) => ASSIGNMENT.exec(word)?.[1] ?? []));
    manager = layer.manager;
    words = layer.inner;
    forms.push(words);
  }
  return {
    program: programName(words[0] ?? ""),
    args: words.slice(1),
    forms,
    manager,
    directories,
    packages,
    variables,
  };
}

export function isWrapper(program: string): boolean {
  return program === "python" || WRAPPERS.has(program);
}

export function programName(word: string): string {
  return word
    .slice(word.lastIndexOf("/") + 1)
    .replace(/\.(exe|cmd|bat)$|(?<=.)@[\w.^~-]{1,40}$/i, "")
    .replace(/^(python|pypy|py)[\d.]*$/, "python");
}

function listed(list: string | undefined): readonly string[] {
  return list === undefined ? [] : names(list);
}

function peel(words: readonly string[]): Layer | undefined {
  const program = programName(words[0] ?? "");
  if (program === "python") {
    const at = skipOptions(words, 1, ["-W", "-X"]);
    return words[at - 1] === "-m" ? { inner: words.slice(at), own: [], wrapper: {} } : undefined;
  }
  const wrapper = WRAPPERS.get(program);
  if (wrapper === undefined || (program === "command" && /^-[vV]$/.test(words[1] ?? ""))) return undefined;
  const valued = [wrapper.valued, wrapper.directory, wrapper.packages].flatMap(listed);
  let at = skipOptions(words, 1, valued);
  const verb = words[at] ?? "";
  const hasVerb = listed(wrapper.verbs).includes(verb);
  if (hasVerb) at = skipOptions(words, at + 1, valued);
  at += wrapper.skip ?? 0;
  const layer = { inner: words.slice(at), own: words.slice(1, at), wrapper };
  if (layer.own.includes("--help") || layer.own.includes("--version")) return undefined;

  if (!MANAGERS.includes(program)) return hasVerb || wrapper.verbs === undefined ? layer : undefined;
  if (hasVerb && !verb.startsWith("run")) return layer;
  if (program === "npm") return hasVerb || NPM_TEST.includes(verb) ? npmScript(layer) : undefined;
  if (!hasVerb && MANAGER_BUILTINS.includes(verb)) return undefined;
  const inner = layer.inner.filter((word) => word !== "--");
  return { ...layer, inner, own: program === "bun" ? words : layer.own, manager: program };
}

/** npm reads its own options on both sides of the script's name, up to `--`. */
function npmScript({ inner, own, wrapper }: Layer): Layer | undefined {
  const [script, ...rest] = inner;
  if (script === undefined) return undefined;
  const end = rest.includes("--") ? rest.indexOf("--") : rest.length;
  const options = [wrapper.directory, wrapper.packages].flatMap(listed);
  const args = rest.filter((word, at) =>
    at < end ? !options.includes(word) && !options.includes(rest[at - 1] ?? "") : at > end,
  );
  const name = NPM_TEST.includes(script) ? "test" : script;
  return { inner: [name, ...args], own: [...own, ...rest.slice(0, end)], wrapper, manager: "npm" };
}

function skipOptions(words: readonly string[], from: number, valued: readonly string[]): number {
  let at = from;
  for (let word = words[at]; word !== undefined; word = words[at]) {
    if (valued.includes(word)) at += 2;
    else if (word.startsWith("-") || ASSIGNMENT.test(word)) at += 1;
    else break;
  }
  return at;
}
