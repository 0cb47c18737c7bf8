import library, { type Document } from "yaml";
import { lineAt } from "../../files/jsonc.ts";
import { nested } from "../../files/jsonc-edit.ts";
import { newlineOf } from "../../text/edit.ts";
import { type Format, syntaxFault } from "./format.ts";

/** Every scalar stays text. Read as YAML 1.2, a `0755` or `1e3` would be written back as another value for a 1.1 reader. */
function documentOf(text: string): Document {
  const document = library.parseDocument(text.replace(/\r\n?/g, "\n"), { schema: "failsafe" });
  const [error] = document.errors;
  if (error === undefined) return document;
  const cause = error.code.toLowerCase().replaceAll("_", " ");
  throw syntaxFault(error.linePos?.[0].line ?? lineAt(text, error.pos[0]), `broken YAML (${cause})`);
}

function commentsIn(node: unknown): string[] {
  if (!library.isNode(node)) return [];
  const inner = library.isSeq(node) ? node.items.flatMap(commentsIn) : [];
  return [node.commentBefore || [], inner, node.comment || []].flat();
}

export const yaml: Format = {
  parse: (text) => documentOf(text).toJS() || undefined,
  set(text, path, value) {
    const document = documentOf(text);
    const at = (depth: number): unknown => document.getIn(path.slice(0, depth), true);
    let depth = 0;
    while (depth < path.length && library.isMap(at(depth))) depth++;

    const old = at(depth);
    const node = document.createNode(nested(path.slice(depth), value));
    if (library.isNode(old)) node.commentBefore = commentsIn(old).join("\n") || null;
    if (depth === 0) document.contents = node;
    else document.setIn(path.slice(0, depth), node);

    const indent = /^ +(?=[^\s#])/m.exec(text)?.[0].length ?? 2;
    const indentSeq = !/^( *)\S.*:\s*\n\1- /m.test(text);
    return document
      .toString({ lineWidth: 0, indent, indentSeq, flowCollectionPadding: false })
      .replaceAll("\n", newlineOf(text));
  },
};
