import type { SimpleCommand } from "./command.ts";
import { hasTrait } from "./programs.ts";

const QUOTED = /(?<=["'`])[^"'`\n\\]{1,300}(?=\\?["'`])/g;
const PATH_LIKE = /^[\p{L}\p{N}_.~/@][^,;=]*$/u;
/** Each costs its caller a look at the disk. */
const MAX_QUOTED = 500;

/** The code that an interpreter is given in the line itself. Undefined for any other program. */
export function inlineCode({ program, args, manager, stdin = "" }: SimpleCommand): string | undefined {
  if (!hasTrait({ program }, "interpreter") && manager !== "bun") return undefined;
  // In `bun -e CODE` the code stands where a script's name would.
  return [program, ...args, stdin].join("\n");
}

/** Code does its own reading and writing, so all there is to go by is what it holds in quotes. */
export function quotedPaths(code: string, { inCommands = false } = {}): string[] {
  const texts = (code.match(QUOTED) ?? []).flatMap((text) => (inCommands ? [text, ...text.split(" ")] : text));
  return [...new Set(texts)].filter((text) => PATH_LIKE.test(text) && /[^./]/.test(text)).slice(0, MAX_QUOTED);
}

/** A call that takes a file first, and that argument: a string or a variable, if nothing is added to it. */
const OPENER =
  /(?:(?<![.\w])(?:read|write|append)|\b(?:open\w{0,4}|Path|require|(?:read|write|append)\w{0,4}File\w{0,4}|read_(?:csv|json)|(?:Bun|File|IO)\.(?:file|read|write)|file_(?:get|put)_contents))\(\s{0,20}(?:(?:["'`]([^"'`\n\\$]{1,300})["'`]|(\w{1,80}))\s{0,20}[,)])?/g;
const ASSIGNMENT =
  /\b(\w{1,80}) {0,4}= {0,4}(?:(?:\w{1,20}\.)?Path\()?(?:["'`]([^"'`\n\\$]{1,300})["'`]\)? {0,4}(?=[;\r\n]|$))?/g;
/** These take files in ways that are not followed. */
const OTHER_FILE_WORK =
  /\b(?:shutil|glob|fileinput|os\.(?:remove|rename|replace|unlink|walk|listdir)|(?:rm|unlink|rename|copyFile|readdir)(?:Sync)?\(|joinpath)|\) ?\/ ?["'\w]/;

/** The files that code plainly opens. `isComplete` when it opens some, and shows no way to others. */
export function filesOpenedBy(code: string): { paths: Set<string>; isComplete: boolean } {
  const values = new Map<string | undefined, (string | undefined)[]>();
  for (const [, name, value] of code.matchAll(ASSIGNMENT)) {
    if (!values.has(name)) values.set(name, []);
    values.get(name)?.push(value);
  }
  const calls = Array.from(code.matchAll(OPENER)).filter(
    ({ 0: call, index }) => code[index + call.length] !== ")" || /[,)]$/.test(call),
  );
  const variables = new Set(calls.flatMap(([, text, name]) => (text === undefined ? [name] : [])));
  const paths = [
    ...calls.flatMap(([, text]) => text ?? []),
    ...[...variables].flatMap((name) => values.get(name) ?? [undefined]),
  ];
  const isComplete = paths.length > 0 && !paths.includes(undefined) && !OTHER_FILE_WORK.test(code);
  return { paths: new Set(paths.filter((path) => path !== undefined)), isComplete };
}
