import { join } from "node:path";
import * as z from "zod";
import { parseAs } from "../../lib/files/parse.ts";
import { readSmallFile } from "../../lib/files/read.ts";
import { updateFile } from "../../lib/files/write.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

const stateSchema = z.object({ check: z.number(), install: z.number(), latest: z.string() }).partial();
type State = z.output<typeof stateSchema>;

/** When each step last began, and what the registry last said. All of a user's processes share it. */
export class Schedule {
  readonly #file: string;

  constructor(home: string) {
    this.#file = join(home, ".omo", "jev-plugin-update.json");
  }

  /** True for one caller a day. A step that then fails has still had its turn. */
  async claim(step: "check" | "install"): Promise<boolean> {
    const now = Date.now();
    // A time far ahead comes from a wrong clock, and must not stop the checks until then.
    const isDue = (state: State): boolean => Math.abs(now - (state[step] ?? 0)) >= DAY_MS;
    if (!isDue(await this.#read())) return false;
    let claimed = false;
    await this.#change((state) => {
      claimed = isDue(state);
      return claimed ? { ...state, [step]: now } : state;
    });
    return claimed;
  }

  async latest(): Promise<string | undefined> {
    return (await this.#read()).latest;
  }

  remember(latest: string): Promise<void> {
    return this.#change((state) => ({ ...state, latest }));
  }

  async #read(): Promise<State> {
    return parseAs(stateSchema, await readSmallFile(this.#file)) ?? {};
  }

  #change(change: (state: State) => State): Promise<void> {
    return updateFile(this.#file, (text) => `${JSON.stringify(change(parseAs(stateSchema, text) ?? {}))}\n`);
  }
}
