import { dirname, join } from "node:path";
import type { Place } from "../../lib/paths/place.ts";
import { isInside, realPath, shortPath } from "../../lib/paths/resolve.ts";
import { PathRules } from "../../lib/paths/rules.ts";
import { operands, type SimpleCommand } from "../../shell/command.ts";
import { ruleBelow } from "./below.ts";
import type { FileAccess } from "./file-access.ts";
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
const OUR_PROGRAM = /(?:^|[\s/\\;&|(])(?:jev|omo-jev-plugin|cli\.js)(?:@\S+|\.cmd)?\s+(?:--\s+)?/;
/** Whatever follows `ban`, but for `list`, changes the bans. */
const CHANGING_VERB =
  /init|install|remove|trust|(?:permissions|acpm)\s+(?:switch|add)|ban\s+undo|ban(?=\s+(?!list(?:[\s;&|)]|$))\S)/;
const OUR_COMMAND = new RegExp(`${OUR_PROGRAM.source}(${CHANGING_VERB.source})(?=[\\s;&|)]|$)`);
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
    const folders = foldersUpTo(root, place);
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
    const reasons = changedAmong(
      this.#rules,
      this.#place,
      accesses,
      (path, deep) => (deep && FOLDER_OF_OURS.test(path)) || this.has(path),
    ).map(({ name, loss }) => `${quotedName(name)} holds the user's settings for Jev${loss ? `, and ${loss}` : ""}.`);
    return reasons.length > 0 ? [{ verdict: "ask", reason: reasons.join(" ") }] : [];
  }
}

/** `root`, and the folders from the working directory up to it. */
export function foldersUpTo(root: string, { cwd }: Place): string[] {
  const folders = [root];
  for (let folder = realPath(cwd); folder !== root && isInside(root, folder); folder = dirname(folder))
    folders.push(folder);
  return folders;
}

/** The first few paths that a call writes and that are, or hold, one of these files. */
export function changedAmong(
  files: PathRules<{ path: string }>,
  place: Place,
  accesses: readonly FileAccess[],
  isOne = (path: string, _isDeep: boolean): boolean => files.matches(path).length > 0,
): { name: string; loss: string | undefined }[] {
  const changed = new Map<string, string | undefined>();
  for (const { use, path, deep = false, names, doubt, loss } of accesses) {
    if (use === "read" || path === undefined) continue;
    // A walk that may never reach this folder counts only if it asks for one of the files by name.
    const isAimed = deep && (doubt === undefined || names?.some((name) => !name.startsWith("*")));
    const search = { folder: path, names, forbids: (): boolean => true };
    if (isOne(path, deep) || (isAimed && ruleBelow(files, place, search)?.certain))
      changed.set(shortPath(path, place), loss);
    if (changed.size === MAX_NAMED) break;
  }
  return Array.from(changed, ([name, loss]) => ({ name, loss }));
}

export function removesPlugin(command: SimpleCommand): boolean {
  return ourVerb(command) === "remove";
}

function ourVerb({ program, args }: SimpleCommand): string | undefined {
  // After a flag, `--help` may be that flag's value.
  const isHelp = /^(--help|-h)$/.test(args.at(-1) ?? "") && !args.at(-2)?.startsWith("-");
  if (!LAUNCHERS.test(program) || isHelp) return undefined;
  return OUR_COMMAND.exec([program, ...operands(args)].join(" "))?.[1];
}

function settingVerb(command: SimpleCommand, hasPreset: boolean): string | undefined {
  const { program, args } = command;
  const verb = ourVerb(command);
  // It changes no setting, and is asked about only while there are rules.
  if (verb === "remove") return undefined;
  // With no preset to loosen, an agent may set the plugin up unattended.
  const isPlain = GIVES_NO_TERMINAL.test(program) && !MAY_SEND_MORE.test(args.join(" "));
  return isPlain && (verb === "install" || (verb === "init" && !hasPreset)) ? undefined : verb;
}
