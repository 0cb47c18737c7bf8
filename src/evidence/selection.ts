import { parseJson } from "../lib/files/parse.ts";
import { names, operands, optionValues } from "../shell/command.ts";
import type { Check } from "./checks/check.ts";
import { isSourceFile } from "./checks/places.ts";

/** How a command picks among the tests in its files and packages. */
export interface Selection {
  /** Modules, classes and tests named outright, each spelled by `dotted`. */
  readonly labels: readonly string[];
  /** Patterns for the names of tests. */
  readonly filters: readonly string[];
  /** The options that leave something out. */
  readonly exclusions: readonly { readonly option: string; readonly value: string }[];
  /** It runs what failed last time. */
  readonly onlyFailed: boolean;
  /** A package script for one part of the tests, such as `test:unit`. */
  readonly part: string | undefined;
}

const FILTERS = names("-k -t -g -run --grep --tests --testNamePattern --test-name-pattern -Dtest --example --name");
const EXCLUSIONS = names(
  "--deselect --ignore --ignore-glob --ignore-pattern --exclude --exclude-tag --exclude-task --exclude-group --exclude-pattern --skip -skip --testPathIgnorePatterns --test-skip-pattern --grep-invert --tag --shard",
);
const EXCLUDING_FLAG = /^(?:-short|--invert|--onlyChanged|--changed(?:Since)?(?:=.*)?|--(?:lib|doc|bins))$/;
const ONLY_FAILED = names("--lf --last-failed --onlyFailures --only-failures --failed --rerun-failed");
const NEGATION = /(?:^|[\s(])not\b|(?:^|,)!|\(\?!|!=|!~/;

/** Options that mean something else to other programs. */
const OWN_OPTIONS: readonly { program: RegExp; filters?: string; exclusions?: string }[] = [
  { program: /^py\.?test$/, exclusions: "-m" },
  { program: /^gradlew?$/, exclusions: "-x" },
  { program: /^cargo$/, exclusions: "--test --bin" },
  { program: /^ctest$/, filters: "-R", exclusions: "-E -LE -L" },
  { program: /^(?:dotnet|phpunit|pest|swift|deno)$/, filters: "--filter" },
  { program: /^rspec$/, filters: "-e" },
];
const TAKES_LABELS = /^(?:unittest|nose2?|nosetests|runtests\.py|manage\.py|django(?:-admin)?)$/;
/** Options of those runners, and of Cargo, whose value could pass for a label or a name. */
const VALUED = names(
  "-v --verbosity --settings --parallel --pythonpath -s -p --pattern --package --features -F --manifest-path --target --profile -j --jobs --test-threads --color --test --bin",
);

export function commandWords({ command }: Check): string[] {
  return (command.match(/"(?:[^"\\]|\\.)*"(?= |$)|\S+/g) ?? []).map((word) => String(parseJson(word) ?? word));
}

export function programIn(word: string): string {
  return word.slice(word.lastIndexOf("/") + 1);
}

export function selectionOf(check: Check): Selection {
  const words = commandWords(check);
  const after = (program: RegExp): string[] => {
    const at = words.findIndex((word) => program.test(programIn(word)));
    return at < 0 ? [] : words.slice(at + 1);
  };
  const given = (common: readonly string[], kind: "filters" | "exclusions"): Selection["exclusions"] =>
    [
      { args: words, options: common },
      ...OWN_OPTIONS.map((row) => ({ args: after(row.program), options: row[kind]?.split(" ") ?? [] })),
    ].flatMap(({ args, options }) =>
      options.flatMap((option) => optionValues(args, [option]).map((value) => ({ option, value }))),
    );
  const bare = (program: RegExp): string[] => {
    // unittest's `-v` takes no value, where Django's takes a number.
    const args = after(program).filter((word) => word !== "-v" && word !== "--");
    return operands(args, [...VALUED, ...FILTERS, ...EXCLUSIONS]).filter((word) => /^[A-Za-z_][\w.:]*$/.test(word));
  };
  const isTest = check.kind === "test";
  const patterns = isTest ? given(FILTERS, "filters") : [];
  const modules = words.includes("discover") ? [] : bare(TAKES_LABELS).filter((word) => word !== "test");
  return {
    labels: [...modules.filter((word) => !isSourceFile(word)), ...words.filter((word) => word.includes(".py::"))].map(
      dottedName,
    ),
    filters: [
      ...patterns.map(({ value }) => value.replace(/ and not .*/s, "")).filter((value) => !NEGATION.test(value)),
      ...(isTest ? bare(/^cargo$/).filter((word) => !/^(?:t|test|nextest|run)$/.test(word)) : []),
    ],
    exclusions: [
      ...given(EXCLUSIONS, "exclusions"),
      ...patterns.filter(({ value }) => NEGATION.test(value)),
      ...words.filter((word) => EXCLUDING_FLAG.test(word)).map((option) => ({ option, value: "" })),
    ],
    onlyFailed: words.some((word) => ONLY_FAILED.includes(word)),
    part: words.slice(1).find((word) => word.startsWith("test:")),
  };
}

/** One spelling for `a/b.py::C::test_d`, `a.b.C.test_d` and unittest's `test_d (a.b.C)`. */
export function dottedName(name: string): string {
  const [, test, holder] = /^(\w+) \(([\w.]+)\)/.exec(name) ?? [];
  if (holder !== undefined) return holder.endsWith(`.${test}`) ? holder : `${holder}.${test}`;
  return name
    .replace(/^\.\/|\.py(?=::|$)/g, "")
    .replace(/::|[/\\[]/g, ".")
    .replace(/\]$/, "");
}

/** Whether a label names this test or something that holds it. A runner may start below the folder that `name` does. */
export function isUnder(label: string, name: string): boolean {
  return `.${name}.`.includes(`.${label}.`);
}
