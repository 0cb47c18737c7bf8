import { type Node, type ParseError, parseTree, printParseErrorCode, visit } from "jsonc-parser";

/** Settings nest three deep. The parser recurses, so much deeper text is refused before it fills the stack. */
const MAX_DEPTH = 32;

export interface Property {
  name: string;
  node: Node;
  value: Node;
}

interface Parsed {
  /** After a syntax error, whatever could be recovered. Undefined for a file with no value in it. */
  root: Node | undefined;
  error?: { offset: number; message: string };
}

export function parseJsonc(text: string): Parsed {
  const tooDeepAt = offsetPastMaxDepth(text);
  if (tooDeepAt !== undefined) {
    const { root } = parseJsonc(text.slice(0, tooDeepAt));
    return { root, error: { offset: tooDeepAt, message: `nested more than ${MAX_DEPTH} levels deep` } };
  }
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first === undefined) return { root };
  const cause = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, " $&");
  const hint = HINTS.get(cause) ?? "";
  return { root, error: { offset: first.offset, message: `broken JSONC, ${cause.toLowerCase()}${hint}` } };
}

const HINTS = new Map([
  ["Invalid Symbol", ' (keys and text go in straight "double quotes", with plain spaces between them)'],
  ["Invalid Escape Character", " (write a backslash as \\\\)"],
]);

function offsetPastMaxDepth(text: string): number | undefined {
  let depth = 0;
  let found: number | undefined;
  const enter = (offset: number): void => {
    if (++depth <= MAX_DEPTH) return;
    found = offset;
    throw new RangeError("too deep");
  };
  const leave = (): void => {
    depth--;
  };
  try {
    visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
  } catch (error) {
    if (found === undefined) throw error;
  }
  return found;
}

export function propertiesOf(object: Node): Property[] {
  return (object.children ?? []).flatMap((node) => {
    const [name, value] = node.children ?? [];
    return name && value ? { name: String(name.value), node, value } : [];
  });
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n|\r|\n/).length;
}
