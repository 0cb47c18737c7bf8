import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { ListFile } from "../../config/contexty/list-file.ts";
import type { Place } from "../../lib/paths/place.ts";
import { isInside, realPath } from "../../lib/paths/resolve.ts";
import { BANS } from "./ban-lists.ts";
import { type Preset, presetSchema } from "./preset.ts";

/** In the user's home, where nothing that cleans a project reaches. */
export const HELD_FILE = join(".omo", "jev-plugin-held.json");

const ruleSchema = z.object({
  /** The folder that its paths start from. */
  root: z.string(),
  ban: BANS.item.optional(),
  preset: presetSchema.optional(),
  /** Set for a preset that only this session had chosen. */
  sessionId: z.string().optional(),
});

/** A project's ban or its active preset. */
export type ProjectRule = z.output<typeof ruleSchema>;

/** The rules that an agent's call removed from their files. They hold until restored, or lifted by the user. */
export class HeldRules {
  readonly file: ListFile<ProjectRule>;
  readonly #cwd: string;
  readonly #sessionId: string | undefined;

  constructor({ cwd, home }: Place, sessionId?: string) {
    this.file = new ListFile(join(home, HELD_FILE), { key: "held", item: ruleSchema, expected: "a ban or a preset" });
    this.#cwd = realPath(cwd);
    this.#sessionId = sessionId;
  }

  /** Those that apply here. */
  async read(): Promise<ProjectRule[]> {
    return (await this.file.refresh()).filter((rule) => this.#applies(rule));
  }

  async release(isReleased: (rule: ProjectRule) => boolean): Promise<void> {
    if ((await this.read()).some(isReleased))
      await this.file.edit({ drop: (rule) => this.#applies(rule) && isReleased(rule) });
  }

  #applies({ root, sessionId = this.#sessionId }: ProjectRule): boolean {
    return isInside(root, this.#cwd) && sessionId === this.#sessionId;
  }
}

export const isPreset = ({ preset }: ProjectRule): boolean => preset !== undefined;

/** Whether one of `rules` forbids all that `rule` does. */
export function isUpheld(rule: ProjectRule, rules: readonly ProjectRule[]): boolean {
  return rules.some(
    ({ root, ban, preset, sessionId }) =>
      root === rule.root &&
      sessionId === rule.sessionId &&
      (preset && rule.preset ? isAsStrict(preset, rule.preset) : ban === rule.ban),
  );
}

function isAsStrict(now: Preset, before: Preset): boolean {
  const missing = <Item>(items: readonly Item[], from: readonly Item[]): Item[] =>
    items.filter((item, at) => !isDeepStrictEqual(item, from[at]) && !from.some((one) => isDeepStrictEqual(one, item)));
  const gone = missing(before.folderPermissions, now.folderPermissions);
  const added = missing(now.folderPermissions, before.folderPermissions);
  return (
    gone.every(({ access }) => access === "read-write") &&
    added.every(({ access }) => access === "denied") &&
    missing(before.toolPermissions, now.toolPermissions).every(({ enabled }) => enabled)
  );
}
