// Node 20 has no SQLite. A WebAssembly build must hold the whole file in memory or lock it, and these can be gigabytes.
import { Pages } from "./pages.ts";
import { indexedRowids, tableRows, type Value } from "./trees.ts";

/** By column. A column that was added after the row was written is absent. */
export type Row = Readonly<Record<string, Value | undefined>> & { readonly rowid: number };

const SCHEMA_PAGE = 1;
const COMMENT_OR_TEXT = /--.*|\/\*[\s\S]*?\*\/|'[^']*'/g;

/** The names between the first brackets of a `CREATE` statement. A table's constraints follow its columns. */
function namesIn(sql: Value | undefined): string[] {
  const names = [""];
  let depth = 0;
  for (const [token] of String(sql)
    .replace(COMMENT_OR_TEXT, "")
    .matchAll(/[(),]|\w+/g)) {
    if (token === "(" || token === ")") depth += token === "(" ? 1 : -1;
    else if (depth === 1 && token === ",") names.push("");
    else if (depth === 1) names[names.length - 1] ||= token;
  }
  return names;
}

/**
 * The rows of a table in the order of their ids, or none if there is no such table. With `where`, those whose column holds
 * that text. Throws a message for the user if the file is damaged.
 */
export function* readRows(
  path: string,
  table: string,
  where?: readonly [column: string, text: string],
): Generator<Row> {
  const pages = new Pages(path);
  try {
    const schema = [...tableRows(pages, SCHEMA_PAGE)].flatMap(({ values: [type, , owner, root, sql] }) =>
      owner === table ? { type, root: Number(root), sql: String(sql) } : [],
    );
    const found = schema.find(({ type }) => type === "table");
    if (found === undefined) return;
    const columns = namesIn(found.sql);
    const index = schema.find(
      ({ type, sql }) => type === "index" && namesIn(sql)[0] === where?.[0] && !/\b(?:WHERE|DESC|COLLATE)\b/i.test(sql),
    );
    const rowids = index && where ? [...indexedRowids(pages, index.root, where[1])].sort((a, b) => a - b) : [undefined];
    for (const only of rowids) {
      for (const { rowid, values } of tableRows(pages, found.root, only)) {
        const row: Row = { ...Object.fromEntries(values.map((value, at) => [columns[at], value])), rowid };
        if (where === undefined || row[where[0]] === where[1]) yield row;
      }
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Error(`${path} is damaged, or changed as it was read. Close the program that uses it, and try again.`);
  } finally {
    pages.close();
  }
}
