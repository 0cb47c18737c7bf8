import library, { type Document, type Node, type YAMLMap } from "yaml";
import { lineAt } from "../../lib/files/jsonc.ts";
import { nested } from "../../lib/files/jsonc-edit.ts";
import { newlineOf } from "../../lib/text/edit.ts";
import { type Format, syntaxFault } from "./format.ts";

const MERGE = "<<";

/**
 * Every scalar but null stays text. Read as YAML 1.2, a `0755` or `1e3` would be written back as another value for a
 * 1.1 reader. `<<` merges, as it does for that reader.
 */
function documentOf(text: string): Document {
  const options = { schema: "failsafe", customTags: ["null" as const], merge: true };
  const document = library.parseDocument(text.replace(/\r\n?/g, "\n"), options);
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

function resolved(document: Document, node: unknown): unknown {
  return library.isAlias(node) ? node.resolve(document) : node;
}

/** What a reader finds under `key`: the map's own value, or else the first that a merge brings in. */
function valueIn(document: Document, map: unknown, key: string): unknown {
  if (!library.isMap(map)) return undefined;
  if (map.has(key)) return resolved(document, map.get(key, true));
  return map.items
    .filter((pair) => library.isScalar(pair.key) && pair.key.source === MERGE)
    .map((pair) => resolved(document, pair.value))
    .flatMap((merged) => (library.isSeq(merged) ? merged.items : [merged]))
    .map((source) => valueIn(document, resolved(document, source), key))
    .find((found) => found !== undefined);
}

/**
 * The map under `key`, safe to add to. One that is shared with another place is merged into a map of its own, so that
 * it keeps its entries and the other place gains none. Undefined when `key` holds no map.
 */
function ownMap(document: Document, parent: YAMLMap, key: string): YAMLMap | undefined {
  const map = valueIn(document, parent, key);
  if (!library.isMap(map)) return undefined;
  const written: unknown = parent.get(key, true);
  if (written === map && !isAliased(document, map)) return map;
  const own = new library.YAMLMap();
  own.set(document.createNode(MERGE), written ?? document.createAlias(map));
  parent.set(key, own);
  return own;
}

function isAliased(document: Document, node: Node): boolean {
  let found = false;
  library.visit(document, {
    Alias(_key, alias) {
      found ||= alias.resolve(document) === node;
    },
  });
  return found;
}

/** Before a value is replaced, the first alias of each anchor in it takes over the anchored value. */
function handOver(document: Document, old: Node): void {
  const anchored = new Set<unknown>();
  library.visit(old, { Value: (_key, node) => void (node.anchor && anchored.add(node)) });
  library.visit(document, {
    Alias(_key, alias) {
      const source = alias.resolve(document);
      if (!source || !anchored.delete(source)) return undefined;
      return Object.assign(source.clone() as Node, { comment: alias.comment, commentBefore: alias.commentBefore });
    },
  });
}

export const yaml: Format = {
  parse: (text) => documentOf(text).toJS() ?? undefined,
  set(text, path, value) {
    const document = documentOf(text);
    let parent: YAMLMap | undefined;
    let depth = 0;
    for (let map = library.isMap(document.contents) ? document.contents : undefined; map; ) {
      parent = map;
      map = ++depth < path.length ? ownMap(document, map, path[depth - 1] ?? "") : undefined;
    }

    const key = path[depth - 1];
    const old: unknown = parent ? parent.get(key, true) : document.contents;
    const node = document.createNode(nested(path.slice(depth), value));
    if (library.isNode(old)) {
      node.commentBefore = commentsIn(old).join("\n") || null;
      handOver(document, old);
    }
    if (parent) parent.set(key, node);
    else document.contents = node;
    return printLike(text, document);
  },
  remove(text, path) {
    const document = documentOf(text);
    document.deleteIn(path);
    return printLike(text, document);
  },
};

function printLike(text: string, document: Document): string {
  const indent = /^ +(?=[^\s#])/m.exec(text)?.[0].length ?? 2;
  const indentSeq = !/^( *)\S.*:\s*\n\1- /m.test(text);
  return document
    .toString({ lineWidth: 0, indent, indentSeq, flowCollectionPadding: false })
    .replaceAll("\n", newlineOf(text));
}
