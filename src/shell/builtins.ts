import { isAbsolute, resolve } from "node:path";
import { operands } from "./command.ts";
import type { Scope } from "./words.ts";

export function changeDirectory(scope: Scope, target: string, known: boolean): void {
  scope.previousDirectory = scope.directory;
  scope.lost = !known || (scope.lost && !isAbsolute(target));
  if (!scope.lost) scope.directory = resolve(scope.directory, target);
}

/** Applies the builtins that change how the rest of the line runs. */
export function runBuiltin(scope: Scope, program: string, args: readonly string[], dynamic: readonly string[]): void {
  if (/^(cd|pushd|popd|set-location|push-location|pop-location)$/i.test(program)) {
    const back = /^pop/i.test(program) || args[0] === "-";
    const target = back ? scope.previousDirectory : (operands(args)[0] ?? scope.variables.get("HOME") ?? ".");
    changeDirectory(scope, target, !dynamic.includes(target));
  } else if (program === "set") {
    setOptions(scope, args);
  } else if (program === "unset" || program === "read") {
    for (const name of operands(args)) scope.variables.delete(name);
  } else if (program === "exit" && args[0] === "0") {
    scope.mayHaveExited = true;
  }
}

/** Reads `-e`, `+e`, `-o pipefail`, `-euo pipefail` and the like, as given to `set` or to a shell. */
export function setOptions(scope: Scope, args: readonly string[]): void {
  for (const [at, arg] of args.entries()) {
    if (!/^[-+][a-zA-Z]+$/.test(arg)) continue;
    const named = arg.endsWith("o") ? args[at + 1] : undefined;
    if (arg.includes("e") || named === "errexit") scope.errexit = arg.startsWith("-");
    if (named === "pipefail") scope.pipefail = arg.startsWith("-");
  }
}
