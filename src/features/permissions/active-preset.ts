import * as z from "zod";
import type { Session } from "../../runtime/session.ts";
import { readSettings } from "../../runtime/settings.ts";
import { dataOf } from "../../transcript/history.ts";
import { objectionHandler } from "./ask.ts";
import { Enforcement } from "./enforcement.ts";
import { isPreset } from "./held.ts";
import { type InheritedPreset, inheritedPreset, passToSubagents } from "./inheritance.ts";
import { Permissions } from "./permissions.ts";
import { ruleWatch } from "./rule-watch-feature.ts";
import { presetNamed, readPresets, saveSessionChoice } from "./store.ts";

export const CHOICE_ENTRY = "jev:preset";
export const choiceSchema = z.object({ presetName: z.string() });

/** Holds a session's rules. A changed file counts only after `reload`, so a script that rewrites it lifts nothing. */
export class ActivePreset {
  readonly session: Session;
  readonly enforcement: Enforcement;
  readonly #inherited: InheritedPreset | undefined;
  permissions: Permissions;

  static async start(session: Session): Promise<ActivePreset> {
    const inherited = inheritedPreset(session.harness.env, session.harness.subagent !== undefined);
    const activePreset = new ActivePreset(session, inherited, await load(session, session.loaded, inherited));
    activePreset.passToSubagents();
    return activePreset;
  }

  private constructor(session: Session, inherited: InheritedPreset | undefined, permissions: Permissions) {
    this.session = session;
    this.#inherited = inherited;
    this.permissions = permissions;
    this.enforcement = new Enforcement(session, {
      name: "permission preset",
      noticeEnding: "from files that the permission preset denies left out.",
      rules: () => this.permissions,
      prepare: async () => {
        // No tool runs while the presets are broken, so only the user can have fixed them.
        if (this.permissions.problem !== undefined) await this.reload();
        this.passToSubagents();
      },
      refusal: objectionHandler(session),
    });
  }

  async reload(): Promise<void> {
    const loaded = await readSettings(this.session.harness, { maintain: false });
    this.permissions = await load(this.session, loaded, this.#inherited);
    this.passToSubagents();
    await this.session.emit("presetsChanged", undefined);
  }

  /** Only for the user: takes the files as they are, even if an agent's call has loosened them. */
  async accept(): Promise<void> {
    if (!this.#inherited) await this.session.features.stateOf(ruleWatch).release(isPreset);
    await this.reload();
  }

  /** Only for the user. Rejects, and changes nothing, if there is no such preset. */
  async switchTo(name: string): Promise<void> {
    // A subagent's prompt is written by an agent, and could be this command.
    if (this.#inherited) throw new Error("This session has its parent's preset. Switch there.");
    const { place, harness } = this.session;
    const { file } = this.permissions;
    presetNamed(name, (await readPresets(file))?.presets ?? [], file);
    await saveSessionChoice(place, harness.sessionId, name);
    this.session.save(CHOICE_ENTRY, { presetName: name });
    await this.accept();
  }

  /** Sessions that share a process share its environment, so this is done again before each call. */
  passToSubagents(): void {
    if (this.#inherited || this.session.harness.subagent === "parent's process") return;
    const { active, file } = this.permissions;
    passToSubagents(this.session.harness.env, active && { file, preset: active.preset.name });
  }
}

function load(
  session: Session,
  loaded: Session["loaded"],
  inherited: InheritedPreset | undefined,
): Promise<Permissions> {
  const forkedWith = dataOf(session.history(), CHOICE_ENTRY, choiceSchema).at(-1)?.presetName;
  const id = session.harness.sessionId;
  return Permissions.load({ place: session.place, loaded, inherited, session: { id, forkedWith } });
}
