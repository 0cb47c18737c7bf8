import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { isRecord } from "../../lib/files/parse.ts";
import { gapAfter, newlineOf, splice } from "../../lib/text/edit.ts";
import { type Format, syntaxFault, type Value } from "./format.ts";

interface Pair {
  readonly path: readonly string[];
  readonly node: AST.TOMLKeyValue;
}

function tree(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw syntaxFault(error.lineNumber, `broken TOML (${error.message})`);
  }
}

/** Every `key = value` by its full path, however it is written: under a header, dotted or inline. */
function pairsIn(nodes: readonly (AST.TOMLKeyValue | AST.TOMLTable)[], above: readonly string[]): Pair[] {
  return nodes.flatMap((node) => {
    if (node.type === "TOMLTable") return pairsIn(node.body, node.resolvedKey.map(String));
    const path = [...above, ...getStaticTOMLValue(node.key)];
    return [{ path, node }, ...(node.value.type === "TOMLInlineTable" ? pairsIn(node.value.body, path) : [])];
  });
}

function rows(table: Readonly<Record<string, Value>>): string[] {
  return Object.entries(table).map(([key, value]) => `${key} = ${print(value)}`);
}

function print(value: Value): string {
  if (isRecord(value)) return `{ ${rows(value).join(", ")} }`;
  // JSON's escapes are a subset of TOML's.
  return Array.isArray(value) ? `[${value.map(print).join(", ")}]` : JSON.stringify(value);
}

const startsWith = (path: readonly string[], prefix: readonly string[]): boolean =>
  prefix.every((key, index) => path[index] === key);

export const toml: Format = {
  parse: (text) => getStaticTOMLValue(tree(text)),
  set(text, path, value) {
    const newline = newlineOf(text);
    const { body, comments } = tree(text);
    const pairs = pairsIn(body[0].body, []);
    const holder = pairs.findLast((pair) => startsWith(path, pair.path));
    if (holder) {
      const held = holder.node.value;
      const [start, end] = held.range;
      if (holder.path.length === path.length) {
        // Comments inside the old list stay, at the head of the new one.
        const inside = comments.filter(({ range }) => range[0] > start && range[0] < end);
        const kept = inside.map((comment) => ` #${comment.value}${newline}`).join("");
        return splice(
          text,
          start,
          end,
          print(value).replace(/^\[/, () => `[${kept}`),
        );
      }
      // An inline table is closed to headers elsewhere in the file.
      const after = held.type === "TOMLInlineTable" && held.body.length > 0 ? "," : " ";
      return splice(
        text,
        start + 1,
        start + 1,
        ` ${path.slice(holder.path.length).join(".")} = ${print(value)}${after}`,
      );
    }
    if (isRecord(value)) return text + gapAfter(text) + [`[${path.join(".")}]`, ...rows(value), ""].join(newline);

    const sibling = pairs.find((pair) => pair.path.length === path.length && startsWith(pair.path, path.slice(0, -1)));
    if (!sibling) throw new Error(`there is no table ${path.slice(0, -1).join(".")} to add to`);
    const key = path.slice(-sibling.node.key.keys.length).join(".");
    const [start] = sibling.node.range;
    return splice(text, start, start, `${key} = ${print(value)}${newline}`);
  },
  remove(text, path) {
    const nodes = tree(text).body[0].body;
    const table = nodes.find((node) => node.type === "TOMLTable" && startsWith(node.resolvedKey.map(String), path));
    const node = table ?? pairsIn(nodes, []).find((pair) => startsWith(pair.path, path))?.node;
    if (node === undefined) return text;
    const [before, after] = [text.slice(0, node.range[0]), text.slice(node.range[1])];
    if (node.parent.type === "TOMLInlineTable") {
      const next = after.replace(/^\s*,\s*/, "");
      return toml.remove((next === after ? before.replace(/,\s*$/, "") : before) + next, path);
    }
    const rest = after.replace(/^[ \t]*\r?\n/, "");
    // A table at the file's end takes with it the blank line that was put before it.
    return toml.remove((rest === "" ? before.replace(/(\n)\r?\n$/, "$1") : before) + rest, path);
  },
};
