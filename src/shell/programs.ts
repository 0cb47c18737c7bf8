// The one table of what programs read, write and print. A program that it does not list may do anything.
import { names, type SimpleCommand } from "./command.ts";
import { gitFiles, gitMayTouch, gitRewrites } from "./git.ts";
import { awkKeepsText, cutKeepsText, jqKeepsText, rgKeepsText, sedKeepsText, tarKeepsText } from "./keeps-text.ts";
import * as certain from "./operands/certain.ts";
import * as possible from "./operands/possible.ts";
import { searchedFiles } from "./operands/searchers.ts";
import { cmdletFiles } from "./powershell.ts";

export type Trait =
  /** Only shows or moves what is there, so a "passed" in its output does not come from a check. */
  | "plain"
  /** Plain, but a hook or its own script may change files that its words do not name. */
  | "scriptable"
  /** Prints files, or stretches of them. */
  | "viewer"
  /** Prints what it picks from files, or sorts or compares them. */
  | "filter"
  | "grep"
  /** Walks folders, and may run a command on what it finds. */
  | "finder"
  /** Prints names and sizes, and no text of a file. */
  | "lister"
  /** Prints a count or a checksum of its input. */
  | "counter"
  /** Prints a file in a form in which its text cannot be found. */
  | "encoder"
  /** Prints nothing but its own words. */
  | "neutral"
  /** Its words are text, or names that it never opens. */
  | "opens-nothing"
  | "remover"
  /** Takes sources, and then a target that may be a folder. */
  | "copier"
  /** Its `-o` names a file. Elsewhere that is often a format or a setting. */
  | "compiler"
  /** Its bare words are subcommands, targets and packages, which may happen to match a folder's name. */
  | "takes-verbs"
  /** Rewrites files unless told to check. */
  | "formatter"
  /** Rewrites files under the verb `fmt`, `format` or `fix`. */
  | "formats-by-verb"
  /** Where it rewrites files, it may change what they mean, unlike a formatter. */
  | "changes-meaning"
  | "shell"
  /** Reads a script into the shell that runs it. */
  | "sources"
  | "interpreter"
  /** An interpreter whose calls that write files `codeWritesFiles` knows. */
  | "known-language";

export interface KnownProgram {
  readonly traits?: readonly Trait[];
  /** The files that its words certainly name. The record of a run counts these as read and edited. */
  readonly files?: (command: SimpleCommand) => certain.Operands;
  /** All that a permission rule must weigh, where that is more than `files`. */
  readonly mayTouch?: (command: SimpleCommand, files: certain.Operands) => possible.PossibleOperands | undefined;
  /** Whether it changes files that its words do not list. */
  readonly rewrites?: (args: readonly string[]) => boolean;
  /** The options, beside the usual `--fix` and `--write`, with which it rewrites files. */
  readonly fixOptions?: string;
  /** It picks, orders, cuts or frames the text that it is given, and rewrites none. */
  readonly keepsText?: true | ((args: readonly string[]) => boolean);
}

const { reads, writes } = certain;

/** Each key lists programs that behave alike, in lower case. */
export const PROGRAMS: Readonly<Record<string, KnownProgram>> = {
  // The shell's own words. A bare redirection has no program.
  "": { traits: ["plain"], keepsText: true },
  "cd pushd popd echo printf true": { traits: ["plain", "neutral", "opens-nothing"], keepsText: true },
  "export set which sleep": { traits: ["plain", "opens-nothing"] },
  "test [ [[": { traits: ["opens-nothing"], keepsText: true },
  "unset false type basename dirname realpath kill pkill pgrep mktemp": { traits: ["opens-nothing"] },
  pwd: { traits: ["plain"] },
  read: { keepsText: true },
  "source .": { traits: ["sources"], files: reads() },

  // Printing files
  "cat nl tac less more bat": { traits: ["plain", "viewer"], files: reads(), keepsText: true },
  "head tail": { traits: ["plain", "viewer"], files: reads("-n -c"), keepsText: true },
  "sed gsed": { traits: ["plain", "viewer"], files: certain.streamEdit, keepsText: sedKeepsText },
  "awk gawk mawk": { traits: ["plain", "scriptable", "viewer"], files: searchedFiles, keepsText: awkKeepsText },
  sort: { traits: ["plain", "filter"], files: certain.sort, keepsText: true },
  uniq: { traits: ["plain", "filter"], files: certain.uniq, keepsText: true },
  cut: { traits: ["plain", "filter"], files: reads("-o -k -t -d -f"), keepsText: cutKeepsText },
  diff: { traits: ["plain", "filter"], files: reads(), mayTouch: possible.readsFolders, keepsText: true },
  jq: { traits: ["plain", "filter"], files: searchedFiles, keepsText: jqKeepsText },
  yq: { traits: ["filter"], files: certain.yq },
  "strings paste fold column expand comm": { files: reads(), keepsText: true },
  "cmp od xxd base64 base32 hexdump rev zcat pr join sdiff": { files: reads() },
  iconv: { traits: ["compiler"], files: reads("-f -t -o") },
  tr: { traits: ["encoder", "opens-nothing"] },
  "openssl zstd basenc uuencode": { traits: ["encoder"] },

  // Searching, listing and counting
  "grep egrep fgrep ag": { traits: ["plain", "grep"], files: searchedFiles, keepsText: true },
  rg: { traits: ["plain", "grep"], files: searchedFiles, keepsText: rgKeepsText },
  ack: { traits: ["grep"], keepsText: true },
  find: { traits: ["plain", "finder", "lister", "changes-meaning"] },
  "fd fdfind": { traits: ["plain", "finder", "changes-meaning"] },
  "ls tree": { traits: ["plain", "lister"] },
  "du stat file": { traits: ["lister"] },
  wc: { traits: ["plain", "lister", "counter"], files: reads(), keepsText: true },
  "cksum md5 md5sum shasum sha1 sha1sum sha224sum sha256 sha256sum sha384sum sha512 sha512sum": {
    traits: ["counter"],
    keepsText: true,
  },

  // Writing, moving and removing
  "rm unlink": { traits: ["plain", "remover"], files: writes(), mayTouch: possible.writesFolders },
  "touch tee": { traits: ["plain"], files: writes() },
  shred: { files: writes() },
  truncate: { files: writes("-s") },
  dd: { files: certain.dd },
  cp: { traits: ["plain", "copier"], files: certain.copy, mayTouch: possible.readsFolders },
  mv: { traits: ["plain", "copier"], files: certain.move, mayTouch: possible.writesFolders },
  ln: { traits: ["copier"], files: certain.copy },
  mkdir: { traits: ["plain"], mayTouch: writes("-m") },
  rmdir: { mayTouch: writes("-m") },
  chmod: { traits: ["plain"], mayTouch: possible.chmod },
  "chown chgrp": { mayTouch: possible.chmod },
  "rsync scp install": { mayTouch: possible.rsync },
  patch: { traits: ["formatter", "changes-meaning"] },
  "apply_patch applypatch": { traits: ["changes-meaning"], files: certain.applyPatch },
  git: {
    traits: ["plain", "scriptable", "changes-meaning"],
    files: gitFiles,
    mayTouch: gitMayTouch,
    rewrites: gitRewrites,
  },

  // Archives and downloads
  tar: { mayTouch: possible.tar, keepsText: tarKeepsText },
  zip: { mayTouch: possible.zip },
  unzip: { mayTouch: possible.unzip },
  "gzip bzip2 xz": { traits: ["encoder"], mayTouch: possible.convertsInPlace },
  "gunzip bunzip2 unxz dos2unix unix2dos": { mayTouch: possible.convertsInPlace },
  curl: { files: certain.curl, mayTouch: possible.curl },
  wget: { mayTouch: possible.wget },

  // Running code
  "sh bash zsh dash ksh": { traits: ["shell"] },
  "python node deno tsx ruby php": { traits: ["interpreter", "known-language"] },
  bun: { traits: ["interpreter", "known-language", "takes-verbs"] },
  perl: { traits: ["interpreter"], files: certain.streamEdit },
  "cc c++ gcc g++ clang clang++ rustc pandoc": { traits: ["compiler"] },
  go: { traits: ["compiler", "takes-verbs", "formats-by-verb"] },
  "cargo make just dotnet": { traits: ["takes-verbs", "formats-by-verb"] },
  "npm pnpm yarn uv poetry docker kubectl gh gradle gradlew mvn": { traits: ["takes-verbs"] },
  pip: { traits: ["plain", "takes-verbs"] },

  // Formatters, and tools that update snapshots
  "black isort rustfmt autoflake pyupgrade pint": { traits: ["formatter"] },
  "ruff mix dart terraform zig dprint": { traits: ["formats-by-verb"] },
  "prettier gofmt goimports shfmt": { fixOptions: "-w" },
  "clang-format autopep8 yapf": { fixOptions: "-i" },
  rubocop: { fixOptions: "-a -A" },
  jest: { traits: ["changes-meaning"], fixOptions: "-u --updateSnapshot" },
  vitest: { traits: ["changes-meaning"], fixOptions: "-u --update" },

  // PowerShell
  "get-content": { traits: ["viewer"], files: cmdletFiles("reads:path"), keepsText: true },
  "import-csv import-clixml format-hex": { files: cmdletFiles("reads:path") },
  "select-string": { files: cmdletFiles("pattern reads:path"), keepsText: true },
  "select-object": { keepsText: true },
  "remove-item": { traits: ["remover"], files: cmdletFiles("writes:path"), mayTouch: possible.writesFolders },
  "clear-content new-item out-file tee-object export-csv export-clixml": { files: cmdletFiles("writes:path") },
  "set-content add-content": { files: cmdletFiles("writes:path value") },
  "copy-item": { files: cmdletFiles("reads:path writes:destination"), mayTouch: possible.readsFolders },
  "compress-archive expand-archive": { files: cmdletFiles("reads:path writes:destination") },
  "move-item": { files: cmdletFiles("moves:path writes:destination"), mayTouch: possible.writesFolders },
  "rename-item": { files: cmdletFiles("moves:path newname") },
};

const BY_NAME = new Map(Object.entries(PROGRAMS).flatMap(([list, row]) => names(list).map((name) => [name, row])));

/** Case is ignored, as it is by PowerShell and by the file systems of macOS and Windows. */
export function programOf({ program }: Pick<SimpleCommand, "program">): KnownProgram {
  return BY_NAME.get(program.toLowerCase()) ?? {};
}

/** Whether the command's program has any of these traits. */
export function hasTrait(command: Pick<SimpleCommand, "program">, ...traits: Trait[]): boolean {
  return programOf(command).traits?.some((trait) => traits.includes(trait)) ?? false;
}
