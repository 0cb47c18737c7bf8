import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const FILES_PER_FOLDER = 12;
const FOLDERS_PER_PACKAGE = 20;
/** Real vocabulary grows with a project: a few words are everywhere, and most are rare. */
const WORDS_PER_FILE = 6;
const COMMON = `get set value name type error data user request response config file path list item index key result create
  update parse handle load save cache session token event state node context option message client server route query`;
const SYLLABLES = "ba ce di fo gu ha ki lo mu ne pa ri so tu ve wa zo ter lin mor ex an or ul sta pre con".split(" ");

/** Writes a seeded Git project of TypeScript-like files with a long tail of sizes, and gives their total bytes. */
export function generateTree(root: string, files: number): number {
  let seed = 1;
  const random = (): number => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const some = (count: number, make: () => string): string[] => Array.from({ length: count }, make);
  const syllable = (): string => SYLLABLES[Math.floor(random() * SYLLABLES.length)] ?? "";
  const invented = some(files * WORDS_PER_FILE, () => some(2 + Math.floor(random() * 3), syllable).join(""));
  const vocabulary = [...COMMON.split(/\s+/), ...invented];
  const word = (): string => vocabulary[Math.floor(vocabulary.length ** random()) - 1] ?? "";
  const compound = (): string => word() + word().replace(/^./, (first) => first.toUpperCase());
  const shared = some(files * 4, compound);

  let bytes = 0;
  for (let file = 0; file < files; file++) {
    const local = [...some(8, compound), ...some(12, word)];
    const name = (): string =>
      (random() < 0.7 ? local[Math.floor(random() * local.length)] : shared[Math.floor(shared.length ** random())]) ??
      "";
    const statement = (): string =>
      random() < 0.7
        ? `  const ${name()} = await ${name()}.${name()}(${name()}, "${word()}");`
        : `  if (!${name()}) {\n    throw new Error("${some(4, word).join(" ")}");\n  }`;
    const definition = (): string =>
      `/** ${some(9, word).join(" ")}. */\nexport async function ${compound()}(${name()}: string) {\n` +
      `${some(3 + Math.floor(random() * 12), statement).join("\n")}\n  return ${name()};\n}\n`;
    const text = some(Math.ceil(32 ** random()), definition).join("\n");
    const group = Math.floor(file / FILES_PER_FOLDER);
    const folder = join(root, `package${Math.floor(group / FOLDERS_PER_PACKAGE)}`, "src", vocabulary[group] ?? "");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${word()}-${word()}${file}.ts`), text);
    bytes += text.length;
  }
  execFileSync("git", ["init", "--quiet", root]);
  execFileSync("git", ["-C", root, "-c", "core.looseCompression=0", "add", "."]);
  return bytes;
}
