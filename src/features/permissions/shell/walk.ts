// Which files a search or a Git command really opens. Where no filter follows, a wrong "passes over" shows a file.
import { basename, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { isInside, realPath } from "../../../lib/paths/resolve.ts";
import { names, optionValues, type SimpleCommand } from "../../../shell/command.ts";
import type { Walk } from "../file-access.ts";
import { walkedFiles } from "./walked-files.ts";

const has = ({ args }: SimpleCommand, flag: RegExp): boolean => args.some((arg) => flag.test(arg));
const matcher = (globs: readonly string[]): ((text: string) => boolean) =>
  picomatch(globs.filter(Boolean), { dot: true });

/** `handsOn` says that another program opens what this one lists, and so follows a link to a file. */
export function walkOf(command: SimpleCommand, handsOn: boolean): Walk {
  const { program, args } = command;
  const { names: taken, skips = [] } = walkedFiles(command);
  if (/^[ef]?grep$/.test(program)) return grepWalk(command, taken);
  if (program === "rg") {
    const globs = optionValues(args, names("-g --glob"));
    const isNarrowed = !has(command, /^(--iglob|--glob-case|-[a-zA-Z]*g.)/);
    return {
      ...ripgrepWalk(isNarrowed ? globs : ["*"], command.directory),
      obeysGit: !has(command, /^(-[a-zA-Z]*u|--no-ignore|--unr|--ignore-file)/),
      // A file type may take in hidden files.
      skipsHidden: !has(command, /^(-[a-zA-Z]*[.ut]|--hidden|--unr|--type)/),
      followsLinks: has(command, /^(-[a-zA-Z]*L|--follow)/),
    };
  }
  if (program === "git")
    return { names: taken, obeysGit: !has(command, /^(-[a-z]*[oi]|--(others|ignored|no-))/), followsLinks: true };
  if (program === "find") {
    const onlyFiles = args.join(" ").includes("-type f") && !has(command, /^(-or?|-not|!|-L|-follow)$/);
    return { names: taken, followsLinks: !onlyFiles };
  }
  const isSkipped = matcher(skips);
  return {
    names: taken,
    skips: (path) => isSkipped(basename(path)),
    obeysGit: /^(ag|fd|fdfind)$/.test(program) && !has(command, /^(-[a-zA-Z]*[uUIat]|--(no-ignore|unr|skip-vcs|all))/),
    followsLinks: handsOn || has(command, /^(-[a-zA-Z]*f|--follow)/),
  };
}

/** ripgrep's globs, which the harnesses' search tools take too. One that takes a file in outranks `.gitignore`. */
export function ripgrepWalk(globs: readonly string[], directory: string): Walk {
  const taken = globs.filter((glob) => !glob.startsWith("!")).map((glob) => glob.replace(/^.*\//, "") || "*");
  // Of the globs that match a file, the last decides.
  const left = globs.slice(globs.findLastIndex((glob) => !glob.startsWith("!")) + 1).map((glob) => glob.slice(1));
  const tests = left.map((glob) => {
    const plain = glob.replace(/\/$/, "");
    const matches = matcher([plain.includes("/") ? plain.replace(/^\//, "") : `**/${plain}`]);
    // ripgrep matches nothing with a glob that starts at `./`.
    return (name: string, isFolder: boolean) => !glob.startsWith("./") && (isFolder || plain === glob) && matches(name);
  });
  const start = realPath(directory);
  const nameOf = (path: string): string =>
    isInside(start, path) ? relative(start, path).replaceAll(sep, "/") : basename(path);
  return {
    names: taken.length > 0 ? taken : undefined,
    namesComeFirst: true,
    skips: (path, isFolder) => tests.some((test) => test(nameOf(path), isFolder)),
    obeysGit: true,
  };
}

function grepWalk(command: SimpleCommand, taken: Walk["names"]): Walk {
  const { args } = command;
  // After an `--exclude`, an `--include` narrows nothing, and may take a file back in.
  const excludeAt = args.findIndex((arg) => /^--exclude(=|$|-from)/.test(arg));
  const isInOrder = excludeAt < 0 || args.findLastIndex((arg) => arg.startsWith("--include")) < excludeAt;
  const plain = (option: string): string[] =>
    optionValues(args, [option])
      .map((glob) => glob.replace(/\/+$/, ""))
      .filter((glob) => !glob.includes("/"));
  const [isFile, isFolder] = [matcher(isInOrder ? plain("--exclude") : []), matcher(plain("--exclude-dir"))];
  return {
    names: isInOrder ? taken : undefined,
    skips: (path, folder) => (folder ? isFolder : isFile)(basename(path)),
    followsLinks: has(command, /^(-[a-zA-Z]*[RS]|--dereference)/),
  };
}

/** What `:!PATH` leaves out. It starts at the command's folder, and its `*` crosses folders. */
export function pathspecWalk(excluded: readonly string[], directory: string): Walk {
  const globs = excluded.map((spec) => resolve(realPath(directory), spec).replaceAll(sep, "/"));
  const matches = picomatch(globs, { dot: true, bash: true, nobrace: true, noextglob: true, noglobstar: true });
  return {
    skips: (path, isFolder) =>
      isFolder ? globs.includes(path.replaceAll(sep, "/")) : matches(path.replaceAll(sep, "/")),
  };
}
