import * as z from "zod";
import { type ContextyFolder, prepareFolder } from "../../../config/contexty/folder.ts";
import { ListFile, type ListFormat } from "../../../config/contexty/list-file.ts";
import { resolvePath } from "../../../lib/paths/resolve.ts";
import {
  type Fingerprint,
  fingerprintOf,
  fingerprintOfText,
  fingerprintSchema,
  locate,
  rangeKey,
} from "./fingerprint.ts";
import { PINS, type Pin, pinId } from "./formats.ts";
import { fileOf, linesNow, readPinned } from "./pinned-files.ts";

export const FINGERPRINTS_FILE = "fingerprints.json";

interface Kept {
  readonly pin: string;
  readonly fingerprint: Fingerprint;
}

const KEPT: ListFormat<Kept> = {
  key: "fingerprints",
  item: z.object({ pin: z.string(), fingerprint: fingerprintSchema }),
  expected: "as the plugin wrote it; delete this file",
};

/** A `pins.json`. The fingerprints that it lacks are kept in a file of their own, which Git ignores. */
export class PinList extends ListFile<Pin> {
  readonly kept: ListFile<Kept>;
  readonly #folder: ContextyFolder;

  constructor(folder: ContextyFolder, path: string, keptPath: string) {
    super(path, PINS);
    this.#folder = folder;
    this.kept = new ListFile(keptPath, KEPT);
  }

  /** The pins as last read, each with the fingerprint of its range if there is one. */
  get pins(): Pin[] {
    const kept = new Map(this.kept.items.map(({ pin, fingerprint }) => [pin, fingerprint]));
    return this.items.map((pin) => (lacksFingerprint(pin) ? { ...pin, fingerprint: kept.get(keyOf(pin)) } : pin));
  }

  /** The listed pins that now stand where one of these does. */
  async samePlaceAs(pins: readonly Pin[]): Promise<Pin[]> {
    await this.refresh();
    await this.kept.refresh();
    const paths = new Set(pins.map(({ path }) => this.#pathOf(path)));
    const places = new Set<string>();
    for (const pin of pins) places.add(await this.#placeOf(pin));
    const same: Pin[] = [];
    for (const pin of this.pins)
      if (paths.has(this.#pathOf(pin.path)) && places.has(await this.#placeOf(pin))) same.push(pin);
    return same;
  }

  /** The same for two pins that now give the same lines of one file. */
  async #placeOf(pin: Pin): Promise<string> {
    const file = fileOf(pin, this.#folder.place);
    return JSON.stringify([file.path, await linesNow(file)]);
  }

  /** Each replaces a pin of the same place. A fingerprint goes in the list itself only where `mayList` allows. */
  async add(pins: readonly Pin[], mayList = (_: Pin): boolean => true): Promise<void> {
    await prepareFolder(this.#folder);
    const whole: Pin[] = [];
    for (const pin of pins) whole.push(await withFingerprint(pin, this.#folder));
    const replaced = new Set((await this.samePlaceAs(whole)).map(pinId));
    const add = whole.map((pin) => (mayList(pin) ? pin : { ...pin, fingerprint: undefined }));
    await this.edit({ add, drop: (old) => replaced.has(pinId(old)) });
    await this.#keep(whole.filter((pin) => !mayList(pin)));
  }

  /**
   * Has ranges that were written by hand, or by an earlier version, follow their text from now on. That is the text
   * which the model was `given`, or else what the lines hold now.
   */
  async adopt(pins: readonly Pin[], given: (pin: Pin) => string | undefined): Promise<void> {
    const adopted: Pin[] = [];
    for (const pin of pins.filter(lacksFingerprint)) {
      // What the model has is of the old numbers, if someone has changed them since.
      const wasChanged =
        this.items.some((listed) => pinId(listed) === pinId(pin) && listed.fingerprint) ||
        this.kept.items.some((kept) => kept.pin.startsWith(`${pinId(pin)} `));
      adopted.push(await withFingerprint(pin, this.#folder, wasChanged ? undefined : given(pin)));
    }
    await this.#keep(adopted).catch(() => {
      // In a folder that cannot be written, they hold for as long as this process does.
      if (adopted.length > 0) this.kept.items = [...this.kept.items, ...adopted.flatMap(keptOf)];
    });
  }

  /** Also forgets those of pins that are gone, so that writing the same numbers again means the lines of that day. */
  async #keep(pins: readonly Pin[]): Promise<void> {
    const add = pins.flatMap(keptOf);
    const [listed, added] = [new Set(this.items.map(keyOf)), new Set(add.map(({ pin }) => pin))];
    const drop = ({ pin }: Kept): boolean => added.has(pin) || (this.problem === undefined && !listed.has(pin));
    if (add.length === 0 && !this.kept.items.some(drop)) return;
    await prepareFolder(this.#folder);
    await this.kept.edit({ add, drop });
  }

  #pathOf(path: string): string {
    return resolvePath(path, this.#folder.place);
  }
}

function keptOf(pin: Pin): Kept[] {
  return pin.fingerprint ? [{ pin: keyOf(pin), fingerprint: pin.fingerprint }] : [];
}

function keyOf(pin: Pin): string {
  return `${pinId(pin)} ${pin.path}:${pin.lines ? rangeKey(pin.lines) : ""}`;
}

function lacksFingerprint({ lines, fingerprint }: Pin): boolean {
  return lines !== undefined && fingerprint?.of !== rangeKey(lines);
}

/** A pin whose lines cannot be read comes back without one. */
export async function withFingerprint(pin: Pin, { place }: ContextyFolder, given?: string): Promise<Pin> {
  if (!pin.lines || !lacksFingerprint(pin)) return pin;
  const all = await readPinned(fileOf(pin, place)).catch(() => []);
  const known = given === undefined ? undefined : fingerprintOfText(given.split("\n"), pin.lines);
  const lines = known ? locate(all, pin.lines, known) : pin.lines;
  if (!lines || lines.from > all.length) return { ...pin, fingerprint: known };
  return { ...pin, fingerprint: { ...fingerprintOf(all, lines), of: rangeKey(pin.lines) } };
}
