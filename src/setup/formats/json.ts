import { createScanner, getNodeValue, type Node, visit } from "jsonc-parser";
import { lineAt, parseJsonc, propertiesOf } from "../../config/jsonc.ts";
import { type Format, gapAfter, nested, newlineOf, SyntaxFault, splice, type Value } from "./format.ts";

const endOf = (node: Node): number => node.offset + node.length;

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart))?.[0] ?? "";
}

function indentStep(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function print(value: Value, text: string, indent: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => JSON.stringify(item)).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  const inner = indent + indentStep(text);
  const rows = Object.entries(value).map(
    ([key, item]) => `${newlineOf(text)}${inner}"${key}": ${print(item, text, inner)}`,
  );
  return `{${rows.join(",")}${newlineOf(text)}${indent}}`;
}

function hasCommaAfter(text: string, node: Node): boolean {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ",";
}

/** jsonc-parser's own `modify` would move a comment beside the last property onto the new one. */
function append(text: string, object: Node, key: string, value: Value): string {
  const newline = newlineOf(text);
  const outer = indentAt(text, object.offset);
  const inner = outer + indentStep(text);
  const close = endOf(object) - 1;
  const row = `${newline}${inner}"${key}": ${print(value, text, inner)}${newline}${outer}`;
  const added = splice(text, text.slice(0, close).trimEnd().length, close, row);
  const last = object.children?.at(-1);
  return last && !hasCommaAfter(text, last) ? splice(added, endOf(last), endOf(last), ",") : added;
}

/** Comments inside the old value go before the new one. */
function replace(text: string, node: Node, value: Value): string {
  const indent = indentAt(text, node.offset);
  const old = text.slice(node.offset, endOf(node));
  const comments: string[] = [];
  visit(old, { onComment: (offset, length) => comments.push(old.slice(offset, offset + length)) });
  return splice(
    text,
    node.offset,
    endOf(node),
    [...comments, print(value, text, indent)].join(newlineOf(text) + indent),
  );
}

function setIn(text: string, node: Node, path: readonly string[], value: Value): string {
  const [key, ...rest] = path;
  if (key === undefined || node.type !== "object") return replace(text, node, nested(path, value));
  // Of a repeated key, readers take the last.
  const child = propertiesOf(node).findLast(({ name }) => name === key);
  return child ? setIn(text, child.value, rest, value) : append(text, node, key, nested(rest, value));
}

/** JSON, with or without comments and trailing commas. */
export const json: Format = {
  parse(text) {
    const { root, error } = parseJsonc(text);
    if (error) throw new SyntaxFault(lineAt(text, error.offset), error.message);
    return root && getNodeValue(root);
  },
  set(text, path, value) {
    const { root } = parseJsonc(text);
    if (root) return setIn(text, root, path, value);
    return text + gapAfter(text) + print(nested(path, value), text, "") + newlineOf(text);
  },
};
