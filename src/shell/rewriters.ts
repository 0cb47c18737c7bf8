import { names, operands, type SimpleCommand } from "./command.ts";
import { finderActions, isFinder } from "./finders.ts";

const FIX_OPTION = /^--(write|fix|fix-only|apply|apply-unsafe|in-place|autocorrect|autocorrect-all|auto-correct)$/;
const CHECK_OPTION = /^--(check|check-only|diff|dry-run|verify-no-changes|list-different|stat|help|version|test)$/;
/** Formatters that rewrite files unless told to check. */
const FORMATTERS = names("black isort rustfmt autoflake pyupgrade pint patch");
const FORMAT_VERB_TOOLS = names("cargo go deno ruff dotnet mix dart terraform zig dprint make just");
const SHORT_FIX_OPTIONS = new Map(
  Object.entries({
    prettier: "-w",
    gofmt: "-w",
    goimports: "-w",
    shfmt: "-w",
    "clang-format": "-i",
    autopep8: "-i",
    yapf: "-i",
    rubocop: "-a -A",
    jest: "-u --updateSnapshot",
    vitest: "-u --update",
  }),
);
const INTERPRETERS = names("python node bun deno tsx ruby php");
const WRITING_CODE =
  /\bopen\([^\n]{1,200}?,\s{0,9}(mode\s?=\s?)?["'][wax][bt+]{0,2}["']|\.open\(["'][wa]|\.write_(text|bytes)\(|\b(write|append)(Text)?File(Sync)?\(|\b(rm|unlink|rename|copyFile)Sync\(|\b(Bun|File)\.write\(|\bos\.(remove|rename|replace|unlink)\(|\bshutil\.(move|copy\w{0,4}|rmtree)\(|\bfile_put_contents\(|\binplace=True/;

/** Source code that plainly writes, moves or deletes files. */
export function codeWritesFiles(code: string): boolean {
  return WRITING_CODE.test(code);
}

/** The command changes files that its words do not list. */
export function rewritesFiles(command: SimpleCommand): boolean {
  const { program, args, manager, stdin } = command;
  if (isFinder(command)) return args.includes("-delete") || finderActions(command).some(rewritesFiles);
  if (program === "git") return gitRewrites(args);
  if (INTERPRETERS.includes(program) || (manager === "bun" && args.length === 0)) {
    return [stdin ?? "", program, ...args].some(codeWritesFiles);
  }
  if (/^(echo|printf|grep|rg)$/.test(program) || args.some((arg) => CHECK_OPTION.test(arg))) return false;
  if (args.some((arg) => FIX_OPTION.test(arg)) || FORMATTERS.includes(program)) return true;
  if (
    SHORT_FIX_OPTIONS.get(program)
      ?.split(" ")
      .some((option) => args.includes(option))
  )
    return true;
  if (program === "apply_patch") return stdin === undefined && args.length === 0;
  if (manager !== undefined) return /^(format|fmt|prettier)$|(^|[:-])(fix|write)$/.test(program);
  return FORMAT_VERB_TOOLS.includes(program) && /^(fmt|format|fix)$/.test(operands(args)[0] ?? "");
}

function gitRewrites(args: readonly string[]): boolean {
  const [verb, ...rest] = operands(args, ["-C", "-c"]);
  const has = (list: string): boolean => names(list).some((option) => args.includes(option));
  switch (verb) {
    case "apply":
      return !has("--check --stat --numstat --cached");
    case "stash":
      return !/^(list|show|drop|clear|create)$/.test(rest[0] ?? "");
    case "checkout":
    case "switch":
      // A new branch at the current commit leaves the files alone.
      return !has("-b -B -c --create") || rest.length > 1;
    case "restore":
      return !has("--staged -S") || has("--worktree -W");
    case "reset":
      return has("--hard --merge --keep");
    case "clean":
      return !args.some((arg) => /^(-[a-z]{0,4}n|--dry-run)/.test(arg));
    default:
      return /^(merge|rebase|pull|cherry-pick|revert|am)$/.test(verb ?? "");
  }
}
