import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Action } from "../../evidence/action.ts";
import type { Place, ToolCall } from "../../evidence/call.ts";
import { names, operands, type SimpleCommand } from "../../evidence/shell/command.ts";
import { fileEffects } from "../../evidence/shell/files.ts";
import { expandGlob } from "../../paths/expand.ts";
import { resolvePath } from "../../paths/resolve.ts";
import { PathRules } from "../../paths/rules.ts";
import { unlabelledFolders } from "./searches.ts";

/** They use a file without showing it. */
const SILENT = names("source . wc");
/** They show a file, though the evidence record has no use for that. */
const OTHER_PRINTERS = names("base64 base32 hexdump rev paste fold column zcat yq pr expand iconv comm join sdiff");
const INTERPRETER = /^(python[\d.]*|node|bun|deno|ruby|perl|php)$/;
const QUOTED = /(?<=["'`])[^"'`\n\\]{1,300}(?=\\?["'`])/g;
/** Each costs a look at the disk. */
const MAX_QUOTED = 500;

/** The paths that the user keeps out of the context. Methods answer with the pattern that applies. */
export class Bans {
  readonly patterns: readonly string[];
  readonly place: Place;
  readonly #rules: PathRules<{ path: string }>;

  /** `root` is where the patterns start, and `place` where calls run. */
  constructor(patterns: readonly string[], root: Place, place: Place) {
    this.patterns = patterns;
    this.place = place;
    this.#rules = new PathRules(
      patterns.map((path) => ({ path })),
      root,
    );
  }

  covering(...paths: readonly string[]): string | undefined {
    for (const path of new Set(paths)) {
      const [rule] = this.#rules.matches(path);
      if (rule) return rule.path;
    }
    return undefined;
  }

  /** The ban whose text this call would show in a way that cannot be sifted out of its result. */
  against({ input }: ToolCall, action: Action): string | undefined {
    if (this.#rules.isEmpty) return undefined;
    switch (action.kind) {
      case "shell":
        return action.commands.map((command) => this.#shownBy(command, action.commands)).find(Boolean);
      case "script":
        return this.#quotedIn(String(input.code), this.place.cwd);
      default:
        // omp's `read` takes its lines after the name, as in `a.ts:10-20`.
        return this.covering(...action.reads.flatMap((path) => [path, path.replace(/(?<=..):[^/\\]*$/, "")]));
    }
  }

  #shownBy(command: SimpleCommand, all: readonly SimpleCommand[]): string | undefined {
    const { program, args, directory, dynamic } = command;
    if (SILENT.includes(program)) return undefined;
    if (INTERPRETER.test(program)) {
      const quoted = this.#quotedIn([...args, command.stdin].join("\n"), directory);
      if (quoted) return quoted;
    }
    // With nothing marked as dynamic, globs come back among the reads, to be expanded here.
    const typed = [...fileEffects({ ...command, dynamic: [] }).reads, ...otherReads(command)];
    const direct = this.covering(...typed);
    if (direct) return direct;
    const globs = dynamic.length > 0 ? typed.filter((path) => /[*?[{]/.test(path)) : [];
    const byGlob = globs.map((glob) => this.#globbed(glob, directory)).find(Boolean);
    return byGlob ?? this.#below(unlabelledFolders(command, all, typed));
  }

  #globbed(glob: string, directory: string): string | undefined {
    const paths = expandGlob(glob);
    return paths ? this.covering(...paths) : this.#below([directory]);
  }

  #below(folders: readonly string[]): string | undefined {
    return folders.flatMap((folder) => this.#rules.below(folder))[0]?.path;
  }

  /** Code does its own reading, so all there is to go by is a banned file's name in quotes. */
  #quotedIn(code: string, cwd: string): string | undefined {
    const quoted = [...new Set(code.match(QUOTED))].slice(0, MAX_QUOTED);
    const paths = quoted.map((text) => resolvePath(text, { ...this.place, cwd }));
    return this.covering(...paths.filter((path) => existsSync(path)));
  }
}

function otherReads({ program, args, directory }: SimpleCommand): string[] {
  const [verb = "", ...rest] = operands(args, ["-C", "-c", "-L"]);
  const isGitRead = program === "git" && ["show", "blame", "cat-file"].includes(verb);
  const words = isGitRead
    ? rest.map((word) => word.replace(/^[^:]*:/, ""))
    : OTHER_PRINTERS.includes(program)
      ? operands(args)
      : [];
  return words.filter(Boolean).map((word) => resolve(directory, word));
}
