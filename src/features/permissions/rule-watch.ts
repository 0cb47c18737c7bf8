import { existsSync } from "node:fs";
import { join } from "node:path";
import { findFolder, sessionPath } from "../../config/contexty/folder.ts";
import { workspaceRoot } from "../../config/project.ts";
import { stampOfPath } from "../../lib/files/stamp.ts";
import type { Place } from "../../lib/paths/place.ts";
import { errorMessage } from "../../lib/text/error.ts";
import type { PendingCall } from "../../runtime/call-gate.ts";
import type { Session } from "../../runtime/session.ts";
import { readSettings } from "../../runtime/settings.ts";
import { banPattern, projectBans } from "./ban-lists.ts";
import { HeldRules, isUpheld, type ProjectRule } from "./held.ts";
import { OwnFiles } from "./own-files.ts";
import { Permissions } from "./permissions.ts";
import { requiredAccessOf } from "./required-access.ts";
import { CHOICE_FILE, findPresetsFile, rootOf } from "./store.ts";

/** A notice must fit a terminal. */
const MAX_NAMED = 5;

/** Compares the rules before and after the agent's calls, and holds any that went without the user's yes. */
export class RuleWatch {
  readonly #session: Session;
  readonly #held: HeldRules;
  readonly #sessionId: string;
  #ownFiles: OwnFiles | undefined;
  #choiceFile = "";
  #seen: { readonly stamp: string; readonly rules: readonly ProjectRule[] } | undefined;
  /** The rules from before the calls that are running. Absent while none is. */
  #before: readonly ProjectRule[] | undefined;
  #isApproved = false;
  /** The calls that name the rules' files, and that the harness has yet to put to the user. */
  readonly #unanswered = new Set<string>();

  constructor(session: Session) {
    this.#session = session;
    this.#sessionId = session.harness.sessionId;
    this.#held = new HeldRules(session.place, this.#sessionId);
  }

  get isWatching(): boolean {
    return this.#before !== undefined;
  }

  /** The bans that hold whatever `bans.json` says now, spelled from `root`. */
  async bans(root: Place): Promise<string[]> {
    const rules = [...(await this.#held.read()), ...(this.#before ?? [])];
    return rules.flatMap((rule) => banRelativeTo(root, rule) ?? []);
  }

  /** Notes the rules before a call that passed the guards. If it names their files, the user has approved it. */
  async callStarting({ call, action, questions }: PendingCall): Promise<void> {
    const rules = await this.#currentRules();
    this.#before = [...(this.#before ?? []), ...rules.filter((rule) => !this.#before?.includes(rule))];
    if (rules.length === 0 || this.#isApproved) return;
    const required = requiredAccessOf(call, action, this.#session.place, "writes");
    const hasPreset = rules.some(({ preset }) => preset);
    if (!this.#ownFiles?.objections(required, hasPreset).length) return;
    if (questions?.length) this.#unanswered.add(call.id);
    else this.#isApproved = true;
  }

  /** A call that was put to the user has run, so they said yes. */
  callRan(callId: string): void {
    if (this.#unanswered.delete(callId)) this.#isApproved = true;
  }

  /** If the rules cannot be saved, this rejects and the watch goes on, so that they still hold in this session. */
  async callsEnded({ leftRunning = false } = {}): Promise<void> {
    if (this.#before === undefined) return;
    const now = await this.#currentRules();
    const gone = this.#isApproved ? [] : this.#before.filter((rule) => !now.includes(rule) && !isUpheld(rule, now));
    if (gone.length > 0) {
      await this.#held.file.edit({ add: gone }).catch((error: unknown) => {
        throw new Error(
          `A ban or a preset is gone from its file, and holds for this session only: ${errorMessage(error)}`,
        );
      });
      this.#session.tell("warning", ...notice(gone));
    }
    this.#isApproved = false;
    this.#unanswered.clear();
    this.#before = leftRunning ? await this.#currentRules() : undefined;
  }

  /** Only for the user. */
  async release(isReleased: (rule: ProjectRule) => boolean): Promise<void> {
    this.#before = this.#before?.filter((rule) => !isReleased(rule));
    await this.#held.release(isReleased);
  }

  /** What a new session, or this one once resumed, would start with. Costs a few `stat`s while nothing changes. */
  async #currentRules(): Promise<readonly ProjectRule[]> {
    const { place } = this.#session;
    if (this.#ownFiles === undefined) {
      this.#choiceFile = join(sessionPath(await findFolder(place), this.#sessionId), CHOICE_FILE);
      this.#ownFiles = new OwnFiles(place, await workspaceRoot(place.cwd));
    }
    const { paths, folders } = this.#ownFiles;
    // A new `.git` or `.contexty` in a nearer folder would hide the project's files.
    const markers = folders.flatMap((folder) => [".git", ".contexty"].map((name) => existsSync(join(folder, name))));
    const stamp = [...[...paths, this.#choiceFile].map(stampOfPath), ...markers].join();
    if (this.#seen?.stamp === stamp) return this.#seen.rules;
    const written = [...(await this.#writtenBans()), ...(await this.#writtenPresets())];
    await this.#held.release((rule) => isUpheld(rule, written));
    this.#seen = { stamp, rules: [...written, ...(await this.#held.read())] };
    return this.#seen.rules;
  }

  async #writtenBans(): Promise<ProjectRule[]> {
    const folder = await findFolder(this.#session.place);
    return (await projectBans(folder).refresh()).map((ban) => ({ root: folder.place.cwd, ban }));
  }

  async #writtenPresets(): Promise<ProjectRule[]> {
    const { place, harness } = this.#session;
    const file = await findPresetsFile(place.cwd);
    if (!existsSync(file)) return [];
    const loaded = await readSettings(harness, { maintain: false });
    const sessionId = this.#sessionId;
    const { chosen: usual } = await Permissions.load({ place, loaded });
    const { chosen: own } = await Permissions.load({ place, loaded, session: { id: sessionId } });
    const root = rootOf(file);
    return [
      ...(usual ? [{ root, preset: usual }] : []),
      ...(own && existsSync(this.#choiceFile) ? [{ root, preset: own, sessionId }] : []),
    ];
  }
}

/** A rule's ban as it would be typed at another root. */
export function banRelativeTo(root: Place, { root: cwd, ban }: ProjectRule): string | undefined {
  return ban === undefined || cwd === root.cwd ? ban : banPattern(ban, { ...root, cwd }, root);
}

function notice(gone: readonly ProjectRule[]): string[] {
  const bans = [...new Set(gone.flatMap(({ ban }) => ban ?? []))];
  const presets = [...new Set(gone.flatMap(({ preset }) => preset?.name ?? []))];
  const named = `${bans.slice(0, MAX_NAMED).join(", ")}${bans.length > MAX_NAMED ? " and more" : ""}`;
  const stays = "during the agent's call. It still holds, in later sessions too";
  return [
    ...(bans.length > 0 ? [`Jev: the ban on ${named} left its file ${stays}; /jev ban undo lifts it.`] : []),
    ...presets.map(
      (name) => `Jev: the preset "${name}" was removed or loosened ${stays}; /jev permissions reload lifts it.`,
    ),
  ];
}
