import { dirname, join } from "node:path";
import type { Place } from "../../lib/paths/place.ts";
import { isInside, realPath, shortPath } from "../../lib/paths/resolve.ts";
import { PathRules } from "../../lib/paths/rules.ts";
import { operands, type SimpleCommand } from "../../shell/command.ts";
import { ruleBelow } from "./below.ts";
import { HELD_FILE } from "./held.ts";
import type { Objection } from "./policy.ts";
import type { RequiredAccess } from "./required-access.ts";
import { CHOICE_FILE, PRESETS_FILE } from "./store.ts";
import { quotedName } from "./wording.ts";

const IN_A_PROJECT = [
  PRESETS_FILE,
  ".contexty/bans.json",
  ".omo/jev-plugin.jsonc",
  ".jev/config.json",
  "contexty.config.json",
];
const AT_HOME = [
  HELD_FILE,
  ".omo/jev-plugin.jsonc",
  ".omo/jev-plugin-consent",
  ".jev/config.json",
  ".config/opencode/contexty.config.json",
];
const FOLDER_OF_OURS = /[/\\]\.(contexty([/\\]sessions([/\\][^/\\]+)?)?|omo|jev)$/;
const OUR_COMMAND =
  /(?:^|[\s/\\])(?:jev|omo-jev-plugin|cli\.js)(?:@\S+|\.cmd)?\s+(?:--\s+)?(init|install|trust|acpm\s+(?:switch|add))(?=\s|$)/;
/** They run the command that they are given, and `script` gives it the terminal that `jev trust` takes for a person. */
const LAUNCHERS = /^(jev|omo-jev-plugin|cli\.js|node|bun|script|expect|tmux|screen|setsid|watch)$/;
/** Flags of `jev init` and `jev install` that reset the settings or may send more to a judge, and words whose value is unknown. */
const MAY_SEND_MORE = /--(judge(?![ =]local(\s|$))|endpoint|key-|code-search|force|provider(?![ =]demo(\s|$)))|[$`]/;
const GIVES_NO_TERMINAL = /^(jev|omo-jev-plugin|cli\.js|node|bun)$/;

/** The presets, the bans and a config file, in a question that still fits a dialog. */
const MAX_NAMED = 3;

/** The files and commands that set the rules. They are the user's to change, with or without a preset. */
export class OwnFiles {
  /** From the working directory up to the root, each of which may hold a project's files. */
  readonly folders: readonly string[];
  readonly paths: readonly string[];
  readonly #place: Place;
  readonly #rules: PathRules<{ path: string }>;

  /** `root` is the highest folder above the working directory from which a project's files are read. */
  constructor(place: Place, root: string) {
    const folders = [root];
    for (let folder = realPath(place.cwd); folder !== root && isInside(root, folder); folder = dirname(folder))
      folders.push(folder);
    const paths = [
      ...folders.flatMap((folder) => IN_A_PROJECT.map((name) => join(folder, name))),
      ...AT_HOME.map((name) => join(place.home, name)),
    ];
    this.folders = folders;
    this.paths = paths;
    this.#place = place;
    this.#rules = new PathRules(
      paths.map((path) => ({ path })),
      place,
    );
  }

  has(path: string): boolean {
    return this.#rules.matches(path).length > 0 || (path.endsWith(CHOICE_FILE) && realPath(path).includes(".contexty"));
  }

  objections({ accesses, commands }: RequiredAccess, hasPreset: boolean): Objection[] {
    const verb = commands.map((command) => settingVerb(command, hasPreset)).find(Boolean);
    if (verb === "init" || verb === "install")
      return [
        { verdict: "ask", reason: `\`jev ${verb}\` changes the user's settings. They can also run it in a terminal.` },
      ];
    if (verb) return [{ verdict: "ask", reason: `\`jev ${verb}\` changes what the agent may do.` }];
    const reached = new Set<string>();
    for (const { use, path, deep, names, doubt, loss } of accesses) {
      if (use === "read" || path === undefined) continue;
      // A walk that may never reach this folder counts only if it asks for one of our files by name.
      const isAimed = doubt === undefined || names?.some((name) => !name.startsWith("*"));
      const search = { folder: path, names, forbids: (): boolean => true };
      const holdsOne =
        deep && (FOLDER_OF_OURS.test(path) || (isAimed && ruleBelow(this.#rules, this.#place, search)?.certain));
      if (holdsOne || this.has(path))
        reached.add(
          `${quotedName(shortPath(path, this.#place))} holds the user's settings for Jev${loss ? `, and ${loss}` : ""}.`,
        );
      if (reached.size === MAX_NAMED) break;
    }
    return reached.size > 0 ? [{ verdict: "ask", reason: [...reached].join(" ") }] : [];
  }
}

function settingVerb({ program, args }: SimpleCommand, hasPreset: boolean): string | undefined {
  // After a flag, `--help` may be that flag's value.
  const isHelp = /^(--help|-h)$/.test(args.at(-1) ?? "") && !args.at(-2)?.startsWith("-");
  if (!LAUNCHERS.test(program) || isHelp) return undefined;
  const verb = OUR_COMMAND.exec([program, ...operands(args)].join(" "))?.[1];
  // With no preset to loosen, an agent may set the plugin up unattended.
  const isPlain = GIVES_NO_TERMINAL.test(program) && !MAY_SEND_MORE.test(args.join(" "));
  return isPlain && (verb === "install" || (verb === "init" && !hasPreset)) ? undefined : verb;
}
