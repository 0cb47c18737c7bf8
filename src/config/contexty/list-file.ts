import { applyEdits, findNodeAtLocation, getNodeValue, modify } from "jsonc-parser";
import type * as z from "zod";
import { lineAt, parseJsonc } from "../../lib/files/jsonc.ts";
import { appendItem } from "../../lib/files/jsonc-edit.ts";
import { readSmallFile } from "../../lib/files/read.ts";
import { stampOfPath } from "../../lib/files/stamp.ts";
import { updateFile } from "../../lib/files/write.ts";
import { errorMessage } from "../../lib/text/error.ts";

/** Some 100,000 ids. */
const MAX_LIST_BYTES = 4 * 1024 * 1024;
/** Up to this many changes are made one by one, which keeps comments between items but parses the file each time. */
const MAX_SINGLE_EDITS = 20;
const FORMAT = { formattingOptions: { insertSpaces: true, tabSize: 2 } };

export interface ListFormat<Item> {
  /** The file is `{ [key]: [item, …] }`. Other keys are kept. */
  readonly key: string;
  readonly item: z.ZodType<Item>;
  /** What an item must be, in words for the user. */
  readonly expected: string;
  readonly maxItems?: number;
  readonly maxBytes?: number;
}

/** A list in a file that a person, an editor and the plugin may all change. */
export class ListFile<Item> {
  readonly path: string;
  readonly #format: ListFormat<Item>;
  #stamp = "";
  /** The same array until the file changes. While the file is broken, its last good content. */
  items: readonly Item[] = [];
  /** What is wrong with the file now, with its name and line. */
  problem: string | undefined;

  constructor(path: string, format: ListFormat<Item>) {
    this.path = path;
    this.#format = format;
  }

  /** Costs one `stat` when nothing has changed. Never rejects. */
  async refresh(): Promise<readonly Item[]> {
    const stamp = stampOfPath(this.path);
    if (stamp === this.#stamp) return this.items;
    try {
      const text = await this.#read();
      // An editor that saves in place empties the file first.
      if (text?.trim() !== "") {
        const { items, problem } = this.#parse(text ?? "");
        this.items = problem === undefined ? items : [...new Set([...this.items, ...items])];
        this.problem = problem;
      }
    } catch (error) {
      this.problem = errorMessage(error);
    }
    this.#stamp = stamp;
    return this.items;
  }

  /** Changes the file as it is now, under a lock. Rejects, and writes nothing, if it is broken. */
  async edit({ add = [], drop }: { add?: readonly Item[]; drop?: (item: Item) => boolean }): Promise<void> {
    const { key, maxItems = Infinity, maxBytes = MAX_LIST_BYTES } = this.#format;
    const change = (current = ""): string | undefined => {
      const { items, problem } = this.#parse(current);
      if (problem !== undefined) throw new Error(problem);
      const gone = items.flatMap((item, at) => (drop?.(item) ? at : [])).reverse();
      const kept = items.filter((item) => !drop?.(item));
      const present = new Set(kept.map((item) => JSON.stringify(item)));
      const added = [...new Set(add)].filter((item) => !present.has(JSON.stringify(item)));
      if (gone.length + added.length === 0) return undefined;
      if (kept.length + added.length > maxItems) throw new Error(`${this.path} can hold at most ${maxItems} ${key}.`);
      if (current.trim() === "") return `${JSON.stringify({ [key]: added }, null, 2)}\n`;
      if (gone.length + added.length > MAX_SINGLE_EDITS || kept.length === 0)
        return applyEdits(current, modify(current, [key], [...kept, ...added], FORMAT));
      const shorter = gone.reduce((text, at) => withoutItem(text, key, at), current);
      return added.reduce((text: string, item) => appendItem(text, [key], item), shorter);
    };
    await updateFile(this.path, change, { maxBytes });
    await this.refresh();
  }

  #read(): Promise<string | undefined> {
    return readSmallFile(this.path, this.#format.maxBytes ?? MAX_LIST_BYTES).catch((error: unknown) => {
      throw new Error(`${this.path}: ${errorMessage(error)}.`);
    });
  }

  /** A fault costs only its own item: one mistyped ban must not lift the others. */
  #parse(text: string): { items: Item[]; problem?: string } {
    const { key, item, expected, maxItems = Infinity } = this.#format;
    const { root, error } = parseJsonc(text);
    const list = root && findNodeAtLocation(root, [key]);
    const nodes = list?.type === "array" ? (list.children ?? []) : [];
    const parsed = nodes.slice(0, maxItems).map((node) => item.safeParse(getNodeValue(node)));
    const items = parsed.flatMap((one) => (one.success ? [one.data] : []));
    const faulty = (offset: number, message: string): { items: Item[]; problem: string } => ({
      items,
      problem: `${this.path}:${lineAt(text, offset)}: ${message}.`,
    });
    if (error) return faulty(error.offset, error.message);
    const isEmpty = root === undefined || (root.type === "object" && root.children?.length === 0);
    if (!isEmpty && list?.type !== "array") return faulty(list?.offset ?? 0, `it must be { "${key}": [ … ] }`);
    if (nodes.length > maxItems) return faulty(nodes[maxItems]?.offset ?? 0, `it can hold at most ${maxItems} ${key}`);
    const bad = nodes[parsed.findIndex(({ success }) => !success)];
    return bad ? faulty(bad.offset, `each of "${key}" must be ${expected}`) : { items };
  }
}

/** Another item must remain. `modify` takes the last one out wrongly unless a space follows it. */
function withoutItem(text: string, key: string, at: number): string {
  const { root } = parseJsonc(text);
  const [previous, item, next] = [at - 1, at, at + 1].map((index) => root && findNodeAtLocation(root, [key, index]));
  if (next || !previous || !item) return applyEdits(text, modify(text, [key, at], undefined, FORMAT));
  return text.slice(0, previous.offset + previous.length) + text.slice(item.offset + item.length);
}
