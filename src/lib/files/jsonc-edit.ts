import { createScanner, findNodeAtLocation, type JSONPath, type Node, visit } from "jsonc-parser";
import { gapAfter, newlineOf, splice } from "../text/edit.ts";
import { parseJsonc, propertiesOf } from "./jsonc.ts";
import { isRecord } from "./parse.ts";

// Edits are made on the text, so that comments and layout survive. jsonc-parser's own `modify` would move a comment
// beside the last item onto the new one. The text must have parsed.

/** Adds or replaces the value at `path`, creating the objects above it. A number is the index of an existing item. */
export function setValue(text: string, path: Readonly<JSONPath>, value: unknown): string {
  const { root } = parseJsonc(text);
  if (root) return setIn(text, root, path, value);
  return text + gapAfter(text) + print(nested(path, value), text, "") + newlineOf(text);
}

/** Adds an item to the end of the list at `path`, creating the list if there is none. */
export function appendItem(text: string, path: JSONPath, item: unknown): string {
  const { root } = parseJsonc(text);
  const list = root && findNodeAtLocation(root, path);
  return list?.type === "array" ? append(text, list, "", item) : setValue(text, path, [item]);
}

/** Takes out a key and its value, or by its index an item of a list. Comments beside it stay. */
export function removeKey(text: string, path: Readonly<JSONPath>): string {
  const { root } = parseJsonc(text);
  // Of a repeated key, readers take the last.
  const child = (node: Node | undefined, key: string | number): Node | undefined =>
    typeof key === "number"
      ? node?.children?.[key]
      : node && propertiesOf(node).findLast(({ name }) => name === key)?.value;
  const value = path.reduce(child, root);
  const property = value?.parent?.type === "property" ? value.parent : value;
  if (property?.parent === undefined) return text;
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const [own, before] = [commaAfter(text, property), previous && commaAfter(text, previous)];
  const withoutComma = own === undefined ? text : splice(text, own, own + 1, "");
  // Its line goes too, unless the next thing would then fall into a comment.
  const start = text.slice(0, property.offset).trimEnd().length;
  const endsLine = /^[ \t]*[\r\n]/.test(withoutComma.slice(endOf(property)));
  const removed = splice(withoutComma, endsLine ? start : property.offset, endOf(property), "");
  return own === undefined && before !== undefined ? splice(removed, before, before + 1, "") : removed;
}

/** `value` inside one object for each key of `path`. */
export function nested(path: Readonly<JSONPath>, value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

function setIn(text: string, node: Node, path: Readonly<JSONPath>, value: unknown): string {
  const [key, ...rest] = path;
  const item = typeof key === "number" && node.type === "array" ? node.children?.[key] : undefined;
  if (item) return setIn(text, item, rest, value);
  if (key === undefined || node.type !== "object") return replace(text, node, nested(path, value));
  // Of a repeated key, readers take the last.
  const child = propertiesOf(node).findLast(({ name }) => name === key);
  return child ? setIn(text, child.value, rest, value) : append(text, node, labelOf(key), nested(rest, value));
}

function append(text: string, container: Node, label: string, value: unknown): string {
  const newline = newlineOf(text);
  const outer = indentAt(text, container.offset);
  const inner = outer + indentStep(text);
  const close = endOf(container) - 1;
  const row = `${newline}${inner}${label}${print(value, text, inner)}${newline}${outer}`;
  const added = splice(text, text.slice(0, close).trimEnd().length, close, row);
  const last = container.children?.at(-1);
  return last && commaAfter(text, last) === undefined ? splice(added, endOf(last), endOf(last), ",") : added;
}

/** Comments inside the old value go before the new one. */
function replace(text: string, node: Node, value: unknown): string {
  const indent = indentAt(text, node.offset);
  const old = text.slice(node.offset, endOf(node));
  const comments: string[] = [];
  visit(old, { onComment: (offset, length) => comments.push(old.slice(offset, offset + length)) });
  const content = [...comments, print(value, text, indent)].join(newlineOf(text) + indent);
  return splice(text, node.offset, endOf(node), content);
}

/** In the layout of `text`. A list of plain values stays on one line. */
function print(value: unknown, text: string, indent: string): string {
  if (Array.isArray(value) && !value.some(isRecord)) return `[${value.map((item) => JSON.stringify(item)).join(", ")}]`;
  const inner = indent + indentStep(text);
  const newline = newlineOf(text);
  const block = (rows: readonly string[]): string =>
    rows.map((row) => newline + inner + row).join(",") + newline + indent;
  if (Array.isArray(value)) return `[${block(value.map((item) => print(item, text, inner)))}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const given = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${block(given.map(([key, item]) => labelOf(key) + print(item, text, inner)))}}`;
}

function labelOf(key: string | number): string {
  return `${JSON.stringify(String(key))}: `;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart))?.[0] ?? "";
}

function indentStep(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}
