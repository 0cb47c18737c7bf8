import { names, operands, type SimpleCommand } from "./command.ts";
import { finderActions } from "./finders.ts";
import { hasTrait, programOf } from "./programs.ts";

const FIX_OPTION = /^--(write|fix|fix-only|apply|apply-unsafe|in-place|autocorrect|autocorrect-all|auto-correct)$/;
const CHECK_OPTION = /^--(check|check-only|diff|dry-run|verify-no-changes|list-different|stat|help|version|test)$/;
const WRITING_CODE =
  /\bopen\([^\n]{1,200}?,\s{0,9}(mode\s?=\s?)?["'][wax][bt+]{0,2}["']|\.open\(["'][wa]|\.write_(text|bytes)\(|\b(write|append)(Text)?File(Sync)?\(|\b(rm|unlink|rename|copyFile)Sync\(|\b(Bun|File)\.write\(|\bos\.(remove|rename|replace|unlink)\(|\bshutil\.(move|copy\w{0,4}|rmtree)\(|\bfile_put_contents\(|\binplace=True/;

/** Source code that plainly writes, moves or deletes files. */
export function codeWritesFiles(code: string): boolean {
  return WRITING_CODE.test(code);
}

/** The command changes files that its words do not list. */
export function rewritesFiles(command: SimpleCommand): boolean {
  const { program, args, manager, stdin } = command;
  const { rewrites, fixOptions } = programOf(command);
  if (rewrites) return rewrites(args);
  if (hasTrait(command, "finder")) return args.includes("-delete") || finderActions(command).some(rewritesFiles);
  if (hasTrait(command, "known-language") || (manager === "bun" && args.length === 0)) return holdsWritingCode(command);
  if (hasTrait(command, "neutral", "grep") || args.some((arg) => CHECK_OPTION.test(arg))) return false;
  if (args.some((arg) => FIX_OPTION.test(arg)) || hasTrait(command, "formatter")) return true;
  if (fixOptions && names(fixOptions).some((option) => args.includes(option))) return true;
  if (program === "apply_patch") return stdin === undefined && args.length === 0;
  if (manager !== undefined) return /^(format|fmt|prettier)$|(^|[:-])(fix|write)$/.test(program);
  return hasTrait(command, "formats-by-verb") && /^(fmt|format|fix)$/.test(operands(args)[0] ?? "");
}

/** It rewrites files without changing what they mean. */
export function isFormatter(command: SimpleCommand): boolean {
  return !hasTrait(command, "changes-meaning") && !holdsWritingCode(command) && rewritesFiles(command);
}

function holdsWritingCode({ stdin = "", program, args }: SimpleCommand): boolean {
  return [stdin, program, ...args].some(codeWritesFiles);
}
