import { existsSync } from "node:fs";
import type { Action } from "../../evidence/action.ts";
import type { Place, ToolCall } from "../../evidence/call.ts";
import { openedReads } from "../../evidence/opened-files.ts";
import { inlineCode, quotedPaths } from "../../evidence/shell/code.ts";
import { names, type SimpleCommand } from "../../evidence/shell/command.ts";
import { fileEffects } from "../../evidence/shell/files.ts";
import { unlabelledFolders } from "../../evidence/shell/walks.ts";
import { expandGlob } from "../../paths/expand.ts";
import { resolvePath } from "../../paths/resolve.ts";
import { PathRules } from "../../paths/rules.ts";

/** They use a file without showing it. */
const SILENT = names("source . wc");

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
  against(call: ToolCall, action: Action): string | undefined {
    if (this.#rules.isEmpty) return undefined;
    switch (action.kind) {
      case "shell":
        return action.commands.map((command) => this.#shownBy(command, action.commands)).find(Boolean);
      case "script":
        return this.#quotedIn(String(call.input.code), this.place.cwd);
      default:
        return this.covering(...openedReads(call, action, this.place));
    }
  }

  #shownBy(command: SimpleCommand, all: readonly SimpleCommand[]): string | undefined {
    const { program, directory, dynamic } = command;
    if (SILENT.includes(program)) return undefined;
    const quoted = this.#quotedIn(inlineCode(command) ?? "", directory);
    if (quoted) return quoted;
    // With nothing marked as dynamic, globs come back among the reads, to be expanded here.
    const typed = fileEffects({ ...command, dynamic: [] }).reads;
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

  #quotedIn(code: string, cwd: string): string | undefined {
    const paths = quotedPaths(code).map((text) => resolvePath(text, { ...this.place, cwd }));
    return this.covering(...paths.filter((path) => existsSync(path)));
  }
}
