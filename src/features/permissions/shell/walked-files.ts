import { names, operands, optionValues, type SimpleCommand } from "../../../shell/command.ts";
import { namedFiles } from "../../../shell/files.ts";
import { finderNames, finderRoots, finderSkips } from "../../../shell/finders.ts";
import { gitWords } from "../../../shell/git.ts";
import { hasTrait } from "../../../shell/programs.ts";

/** The files that a command walks to, for itself or for the next in its pipeline. */
interface WalkedFiles {
  readonly roots: readonly string[];
  readonly names?: readonly string[];
  readonly skips?: readonly string[];
}

export function walkedFiles(command: SimpleCommand): WalkedFiles {
  const { program, args } = command;
  const filters = (globs: string[]): string[] | undefined => (globs.length > 0 ? globs : undefined);
  const from = (roots: readonly string[] = []): readonly string[] => (roots.length > 0 ? roots : ["."]);
  if (hasTrait(command, "finder"))
    return { roots: finderRoots(command), names: finderNames(command), skips: finderSkips(command) };
  if (program === "git") {
    const { verb, words } = gitWords(args);
    const specs = verb === "ls-files" ? words : verb === "grep" ? words.slice(1) : [];
    const areNames = specs.every((spec) => /^\*[^/]*$/.test(spec));
    return areNames || specs.some((spec) => spec.includes("*"))
      ? { roots: ["."], names: areNames ? filters(specs) : undefined }
      : { roots: specs };
  }
  if (/^(ls|echo)$/.test(program)) return { roots: from(operands(args)) };
  const { reads } = namedFiles(command);
  if (!hasTrait(command, "grep") || reads === undefined) return { roots: ["."] };
  const globs = optionValues(args, names("--include -g --glob"));
  const negated = globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));
  return {
    roots: from(reads),
    names: filters(globs.filter((glob) => !glob.startsWith("!")).map((glob) => glob.replace(/^.*\//, ""))),
    skips: [...optionValues(args, ["--exclude", "--exclude-dir"]), ...negated],
  };
}
