import { basename } from "node:path";
import { inTest, type SuspectedWeakening } from "./finding.ts";
import type { Test } from "./tests.ts";

/** Each name is looked for in the whole file. */
const MAX_CALLED = 10;
const STUB = /\b(?:mock|spyOn|stub|patch|setattr|receive)(?:\.object)?\(([^\n]{1,200})/g;

/** A new mock or copy of the very function that an assertion calls, or of the module that the file is named after. */
export function stubbedSubject(before: Test, after: Test): SuspectedWeakening | undefined {
  const module = basename(after.file.path).replace(/^test_|[._](?:test|spec)\b.*|\.\w+$/g, "");
  const called = new Set(
    after.assertions.flatMap(
      ({ key }) => /^(?:expect|assert \. \w+|assert\w*) (?:await )?(?:\w+ \. )?(\w+)/.exec(key)?.[1] ?? [],
    ),
  );
  const stubs = ({ source }: Test): string[] => [...source.code.matchAll(STUB)].map((match) => match[1] ?? "");
  const isSubject = (stub: string): boolean => {
    const [, path, name = ""] = /["'](\.[./\w-]*\/)?(?:[\w.]+\.(?![jt]s\b))?([\w-]+)(?:\.[jt]s)?["']/.exec(stub) ?? [];
    return path ? name === module : called.has(name) && !after.assertions.some(({ key }) => /[cC]alled/.test(key));
  };
  const defines = ({ source }: Test, name: string): boolean =>
    new RegExp(`^(?:const|function|def) ${name}\\b`, "m").test(source.bare);
  const isImported = ({ source }: Test, name: string): boolean =>
    new RegExp(`^(?:import|from|const \\{).*\\b${name}\\b`, "m").test(source.bare);
  const isCopied = [...called]
    .slice(0, MAX_CALLED)
    .some((name) => isImported(before, name) && defines(after, name) && !defines(before, name));
  const isStubbed = stubs(after).some(isSubject) && !stubs(before).some(isSubject);
  return isCopied || isStubbed ? inTest("only-tests", after) : undefined;
}
