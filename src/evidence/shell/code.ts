import type { SimpleCommand } from "./command.ts";

const INTERPRETER = /^(python|node|bun|deno|tsx|ruby|perl|php)$/;
const QUOTED = /(?<=["'`])[^"'`\n\\]{1,300}(?=\\?["'`])/g;
const PATH_LIKE = /^[\p{L}\p{N}_.~/@][^,;=]*$/u;
/** Each costs its caller a look at the disk. */
const MAX_QUOTED = 500;

/** The code that an interpreter is given in the line itself. Undefined for any other program. */
export function inlineCode({ program, args, manager, stdin = "" }: SimpleCommand): string | undefined {
  if (!INTERPRETER.test(program) && manager !== "bun") return undefined;
  // In `bun -e CODE` the code stands where a script's name would.
  return [program, ...args, stdin].join("\n");
}

/** Code does its own reading and writing, so all there is to go by is what it holds in quotes. */
export function quotedPaths(code: string, { inCommands = false } = {}): string[] {
  const texts = (code.match(QUOTED) ?? []).flatMap((text) => (inCommands ? [text, ...text.split(" ")] : text));
  return [...new Set(texts)].filter((text) => PATH_LIKE.test(text) && /[^./]/.test(text)).slice(0, MAX_QUOTED);
}
