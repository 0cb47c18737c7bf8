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

interface SavedFingerprint {
  readonly pin: string;
  readonly fingerprint: Fingerprint;
}

const SAVED_FINGERPRINTS: ListFormat<SavedFingerprint> = {
  key: "fingerprints",
  item: z.object({ pin: z.string(), fingerprint: fingerprintSchema }),
  expected: "as the plugin wrote it; delete this file",
};

/** A `pins.json`. Fingerprints that are not written in it go in a file of their own, which Git ignores. */
export class PinList extends ListFile<Pin> {
  readonly fingerprints: ListFile<SavedFingerprint>;
  readonly #folder: ContextyFolder;

  constructor(folder: ContextyFolder, path: string, fingerprintsPath: string) {
    super(path, PINS);
    this.#folder = folder;
    this.fingerprints = new ListFile(fingerprintsPath, SAVED_FINGERPRINTS);
  }

  /** The pins as last read, each with the fingerprint of its range if there is one. */
  get pins(): Pin[] {
    const saved = new Map(this.fingerprints.items.map(({ pin, fingerprint }) => [pin, fingerprint]));
    return this.items.map((pin) => (lacksFingerprint(pin) ? { ...pin, fingerprint: saved.get(keyOf(pin)) } : pin));
  }

  /** The listed pins that now give the same lines of the same file as one of `pins`. */
  async samePlaceAs(pins: readonly Pin[]): Promise<Pin[]> {
    await this.refresh();
    await this.fingerprints.refresh();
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

  /** Each replaces a pin of the same place. A fingerprint goes in the list itself only where `mayInline` allows. */
  async add(pins: readonly Pin[], mayInline = (_: Pin): boolean => true): Promise<void> {
    await prepareFolder(this.#folder);
    const whole: Pin[] = [];
    for (const pin of pins) whole.push(await withFingerprint(pin, this.#folder));
    const replaced = new Set((await this.samePlaceAs(whole)).map(pinId));
    const add = whole.map((pin) => (mayInline(pin) ? pin : { ...pin, fingerprint: undefined }));
    await this.edit({ add, drop: (old) => replaced.has(pinId(old)) });
    await this.#saveFingerprints(whole.filter((pin) => !mayInline(pin)));
  }

  /**
   * Gives a fingerprint to each range that has none, such as one written by hand, so that it follows its text. It is
   * taken from the text that the model was `given`, or else from what the lines hold now.
   */
  async addMissingFingerprints(pins: readonly Pin[], given: (pin: Pin) => string | undefined): Promise<void> {
    const adopted: Pin[] = [];
    for (const pin of pins.filter(lacksFingerprint)) {
      // If someone edited the pin's line numbers, the text that the model was given is of the old range.
      const wasChanged =
        this.items.some((listed) => pinId(listed) === pinId(pin) && listed.fingerprint) ||
        this.fingerprints.items.some((saved) => saved.pin.startsWith(`${pinId(pin)} `));
      adopted.push(await withFingerprint(pin, this.#folder, wasChanged ? undefined : given(pin)));
    }
    await this.#saveFingerprints(adopted).catch(() => {
      // The folder cannot be written, so the fingerprints stay in memory.
      if (adopted.length > 0) this.fingerprints.items = [...this.fingerprints.items, ...adopted.flatMap(savedOf)];
    });
  }

  /** Also drops the fingerprints of removed pins, so that pinning the same line numbers again starts afresh. */
  async #saveFingerprints(pins: readonly Pin[]): Promise<void> {
    const add = pins.flatMap(savedOf);
    const [listed, added] = [new Set(this.items.map(keyOf)), new Set(add.map(({ pin }) => pin))];
    const drop = ({ pin }: SavedFingerprint): boolean =>
      added.has(pin) || (this.problem === undefined && !listed.has(pin));
    if (add.length === 0 && !this.fingerprints.items.some(drop)) return;
    await prepareFolder(this.#folder);
    await this.fingerprints.edit({ add, drop });
  }

  #pathOf(path: string): string {
    return resolvePath(path, this.#folder.place);
  }
}

function savedOf(pin: Pin): SavedFingerprint[] {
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
