import { applyEdits, type Edit, type Node, visit } from "jsonc-parser";
import { type Property, parseJsonc, propertiesOf } from "../lib/files/jsonc.ts";
import { legacyDestination, legacyLayout } from "./legacy.ts";
import { REMOTE_PROVIDERS } from "./providers.ts";

const MIGRATION_ID = "jev-defaults-v1";

/** Moves legacy keys, with their comments, into a `provider` block at the end. The rest keeps its exact text. */
export function migrateText(text: string): string | undefined {
  const { root, error } = parseJsonc(text);
  const layout = root && !error ? legacyLayout(root) : undefined;
  if (!root || !layout) return undefined;
  // A repeated key is the user's to tidy. Leaving it also bounds the work below to four moves.
  if (new Set(layout.moves.map(({ property }) => property.name)).size < layout.moves.length) return undefined;
  const properties = propertiesOf(root);
  const newline = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const row = (depth: number, content: string): string => newline + indent.repeat(depth) + content;
  const spans = spansOf(text, root);

  const edits: Edit[] = [];
  const judges = REMOTE_PROVIDERS.flatMap((judge) => {
    const moves = layout.moves.filter((move) => move.judge === judge);
    const rows = moves.map(({ property, name }, index) => {
      const { start, end, above, beside } = spans(property);
      edits.push({ offset: start, length: end - start, content: "" });
      const member = `"${name}": ${textOf(text, property.value)}${index < moves.length - 1 ? "," : ""}`;
      return [...above, [member, ...beside].join(" ")].map((content) => row(3, content)).join("");
    });
    return rows.length > 0 ? row(2, `"${judge}": {${rows.join("")}${row(2, "}")}`) : [];
  });
  const members = [row(2, `"selected": "${layout.selected}"`), ...judges].join(",");
  const added = [row(1, `"provider": {${members}${row(1, "}")}`)];

  const applied = properties.find(({ name }) => name === "_migrations")?.value;
  if (applied === undefined) added.push(row(1, `"_migrations": ["${MIGRATION_ID}"]`));
  else if (!applied.children?.some(({ value }) => value === MIGRATION_ID)) {
    const lastId = applied.children?.at(-1);
    edits.push(lastId ? insert(endOf(lastId), `, "${MIGRATION_ID}"`) : insert(applied.offset + 1, `"${MIGRATION_ID}"`));
  }

  const last = properties.at(-1);
  const lastStays = last && !legacyDestination(last.name);
  if (lastStays && !spans(last).hasComma) edits.push(insert(endOf(last.node), ","));
  const body = applyEdits(text.slice(0, endOf(root) - 1), edits);
  return body.trimEnd() + added.join(",") + newline + text.slice(endOf(root) - 1);
}

/** A property with its comma, the comments above it and those on the rest of its line. */
interface Span {
  start: number;
  end: number;
  above: string[];
  beside: string[];
  hasComma: boolean;
}

function spansOf(text: string, root: Node): (property: Property) => Span {
  const marks: { offset: number; length: number }[] = [];
  visit(text, {
    onComment: (offset, length) => marks.push({ offset, length }),
    onSeparator: (character, offset, length) => character === "," && marks.push({ offset, length }),
  });
  const siblings = root.children ?? [];
  const between = (from: number, to: number): typeof marks =>
    marks.filter(({ offset }) => offset >= from && offset < to);
  const isComma = (mark: Range): boolean => text[mark.offset] === ",";
  const comments = (from: number, to: number): string[] =>
    between(from, to).flatMap((mark) => (isComma(mark) ? [] : textOf(text, mark)));

  /** Where the comma and same-line comments after `from` end, before sibling number `next`. */
  const tailEnd = (from: number, next: number): number => {
    const gap = between(from, siblings[next]?.offset ?? endOf(root));
    const comma = gap.find(isComma);
    let end = comma ? endOf(comma) : from;
    for (const mark of gap) {
      if (mark.offset >= end && !/[\r\n]/.test(text.slice(end, mark.offset))) end = endOf(mark);
    }
    return end;
  };

  return ({ node }) => {
    const index = siblings.indexOf(node);
    const previous = siblings[index - 1];
    const start = tailEnd(previous ? endOf(previous) : root.offset + 1, index);
    const end = tailEnd(endOf(node), index + 1);
    const after = comments(endOf(node), end);
    // Only the last comment can share the line: an earlier one may be a `//` comment.
    const above = [...comments(start, endOf(node)), ...after.slice(0, -1)];
    // The line break that ends a `//` comment must stay when the next property shares this one's line.
    const keepsBreak = !/^[ \t]*[\r\n]/.test(text.slice(end));
    const lineBreak = keepsBreak ? (/^[ \t]*\r?\n?/.exec(text.slice(start))?.[0].length ?? 0) : 0;
    return {
      start: start + lineBreak,
      end,
      above,
      beside: after.slice(-1),
      hasComma: between(endOf(node), end).some(isComma),
    };
  };
}

type Range = Pick<Node, "offset" | "length">;
const endOf = ({ offset, length }: Range): number => offset + length;
const textOf = (text: string, range: Range): string => text.slice(range.offset, endOf(range));
const insert = (offset: number, content: string): Edit => ({ offset, length: 0, content });
