import { existsSync } from "node:fs";
import { findFolder } from "../../config/contexty/folder.ts";
import { type Action, parseAction } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import type { Session } from "../../runtime/session.ts";
import { editsIn, inForce, withholds } from "../../transcript/edits.ts";
import { dataOf, type History } from "../../transcript/history.ts";
import { CHOICE_ENTRY, choiceSchema } from "../permissions/active-preset.ts";
import { projectBans, savedBans } from "../permissions/ban-lists.ts";
import { Bans } from "../permissions/bans.ts";
import { Enforcer, type Restrictions } from "../permissions/enforcer.ts";
import { inheritedPreset } from "../permissions/inheritance.ts";
import { Permissions } from "../permissions/permissions.ts";
import type { CheckEvent, EditEvent, FileChange, NoteEvent } from "./data.ts";

/** A part of the page that may hold a file's text. */
export type Quoting = CheckEvent | EditEvent | FileChange | NoteEvent;

/** Where a piece of text came from. */
export interface Origin {
  /** The files that were read or written for it. */
  readonly paths: readonly string[];
  readonly result?: { readonly call: ToolCall; readonly action: Action; readonly anchor: string | undefined };
}

/** A folder's preset and bans. Rejects, with a message for the user, if either cannot be read. */
export async function rulesOf(
  place: AgentPlace,
  { loaded, env }: { readonly loaded: Session["loaded"]; readonly env: NodeJS.ProcessEnv },
  entries: History = [],
): Promise<Restrictions[]> {
  const folder = await findFolder(place);
  const listed = projectBans(folder);
  const patterns = [...(await listed.refresh()), ...(savedBans(entries)?.bans ?? [])];
  const bans = new Bans(patterns, folder.place, place);
  if (!existsSync(place.cwd)) return [bans];
  const preset = await Permissions.load({ place, loaded, inherited: inheritedPreset(env) });
  const problem = preset.problem ?? listed.problem;
  if (problem !== undefined) throw new Error(`What may be shown is unknown until the rules are mended. ${problem}`);
  const forkedWith = chosenPreset(entries);
  if (!preset.presets.some(({ name }) => name === forkedWith)) return [bans, preset];
  return [bans, preset, await Permissions.load({ place, loaded, session: { id: "replay", forkedWith } })];
}

function chosenPreset(entries: History): string | undefined {
  return dataOf(entries, CHOICE_ENTRY, choiceSchema).at(-1)?.presetName;
}

/** The same for sessions that chose the same bans and preset in one folder. Absent for one that chose neither. */
export function keyOfChoices({ cwd }: AgentPlace, entries: History): string | undefined {
  const [bans, preset] = [savedBans(entries)?.bans ?? [], chosenPreset(entries)];
  return bans.length > 0 || preset !== undefined ? JSON.stringify([cwd, bans, preset]) : undefined;
}

/** What bans, presets and removals keep out of one session's part of the page. */
export class Protection {
  readonly #rules: readonly Restrictions[];
  readonly #withheld: ReadonlySet<string>;

  constructor(rules: readonly Restrictions[], entries: History) {
    this.#rules = rules.filter(({ deniedPatterns }) => deniedPatterns.length > 0);
    const stubs = inForce(editsIn(entries)).filter((edit) => edit.kind === "stub");
    this.#withheld = new Set(stubs.filter(withholds).map(({ anchor }) => anchor));
  }

  /** Goes by names, so it also holds for a file that has since changed or gone. */
  covers({ paths, result }: Origin): boolean {
    if (result?.anchor !== undefined && this.#withheld.has(result.anchor)) return true;
    if (!paths.every((path) => this.#mayRead(path))) return true;
    return this.#rules.some((rules) => result && rules.objection(result.call, result.action)?.rule !== undefined);
  }

  /** Those of the lines that hold a protected file's text. */
  async protectedAmong(lines: readonly string[]): Promise<Set<string>> {
    const found = new Set<string>();
    const call = { id: "", tool: "", input: {} };
    for (const rules of this.#rules) {
      // Like a subagent's answer, a prompt or a reply may repeat any file.
      const action = { ...parseAction(call, rules.place), isFromSubagent: true };
      const enforcer = new Enforcer(rules, (path) => this.#mayRead(path));
      const filtered = await enforcer.filter(lines.map((text) => ({ call, action, text })));
      for (const [index, line] of lines.entries()) if (filtered[index]) found.add(line);
    }
    return found;
  }

  #mayRead(path: string): boolean {
    return this.#rules.every((rules) => rules.mayRead(path));
  }
}
