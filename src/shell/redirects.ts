import type { Redirection } from "unbash";
import type { SimpleCommand } from "./command.ts";
import { type Expanded, expand, type Scope } from "./words.ts";

type Streams = Pick<SimpleCommand, "redirectsIn" | "redirectsOut" | "outputFile" | "stdin"> & {
  readonly targets: Expanded[];
};

/** The files and text that redirections name. Copies of a descriptor, such as `2>&1`, name none. */
export function readRedirects(redirects: readonly Redirection[], scope: Scope): Streams {
  const redirectsIn: string[] = [];
  const redirectsOut: string[] = [];
  const targets: Expanded[] = [];
  let outputFile: string | undefined;
  let stdin: string | undefined;
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") stdin = redirect.body.text;
    if (redirect.type === "HereDoc" || redirect.target === undefined) continue;
    const target = expand(redirect.target, scope);
    if (redirect.type === "HereString") stdin = target.value;
    else if (!redirect.operator.endsWith("&") || !/^\d*-?$/.test(target.value)) {
      (redirect.operator.includes(">") ? redirectsOut : redirectsIn).push(target.value);
      const { descriptor } = redirect;
      const isStdout = descriptor === undefined || ("value" in descriptor && descriptor.value === 1);
      if (redirect.operator.includes(">") && isStdout) outputFile = target.value;
      targets.push(target);
    }
  }
  return { redirectsIn, redirectsOut, outputFile, stdin, targets };
}
