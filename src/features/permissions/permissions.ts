import type { LoadedConfig } from "../../config/load.ts";
import { describeProblems } from "../../config/problem.ts";
import { workspaceRoot } from "../../config/project.ts";
import type { Action } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import { type AgentPlace, findTool } from "../../evidence/vocabulary.ts";
import { errorMessage } from "../../lib/text/error.ts";
import type { Restrictions } from "./enforcer.ts";
import { HeldRules } from "./held.ts";
import type { InheritedPreset } from "./inheritance.ts";
import { OwnFiles } from "./own-files.ts";
import { type Objection, Policy, type RootedPreset, type WrittenRules } from "./policy.ts";
import type { Preset, PresetsFile } from "./preset.ts";
import { requiredAccessOf } from "./required-access.ts";
import { STARTERS } from "./starters.ts";
import { findPresetsFile, presetNamed, readPresets, readSessionChoice, rootOf } from "./store.ts";

interface Sources {
  readonly place: AgentPlace;
  readonly loaded: Pick<LoadedConfig, "config" | "presetProblems">;
  /** `forkedWith` is the choice that its history records: a fork has a new id, and so no file yet. */
  readonly session?: { readonly id: string; readonly forkedWith?: string };
  readonly inherited?: InheritedPreset;
}

interface Choice {
  readonly name: string;
  /** Who chose it, in words for the user. */
  readonly by: string;
  /** How to take the choice back. */
  readonly undo?: string;
}

const HELD = "you before an agent's call changed the files; /jev permissions reload lifts it";
const UNSET_DEFAULT =
  "remove acpm.defaultPreset from your config (~/.omo/jev-plugin.jsonc, the project's, or contexty.config.json): in a global file, every project must have that preset";

/** Stands for presets that could not be loaded. */
const NO_READS: Preset = {
  name: "broken",
  folderPermissions: [],
  toolPermissions: [{ category: "file-read", enabled: false }],
};

/** The rules in force, as the files stood when they were loaded. */
export class Permissions implements Restrictions {
  readonly place: AgentPlace;
  readonly file: string;
  presets: readonly Preset[] = [];
  active: { readonly preset: Preset; readonly by: string } | undefined;
  /** The preset that the project's files choose, whatever is inherited or held. */
  chosen: Preset | undefined;
  /** Why the rules could not be loaded, and how to fix that. Until then nothing is allowed. */
  problem: string | undefined;
  readonly #policies: Policy[] = [];
  readonly #ownFiles: OwnFiles;

  /** Never rejects. */
  static async load(sources: Sources): Promise<Permissions> {
    const { place } = sources;
    const [file, root] = await Promise.all([findPresetsFile(place.cwd), workspaceRoot(place.cwd)]);
    const permissions = new Permissions(place, file, root);
    await permissions.#read(sources).catch((error: unknown) => {
      permissions.problem = errorMessage(error);
    });
    return permissions;
  }

  private constructor(place: AgentPlace, file: string, root: string) {
    this.place = place;
    this.file = file;
    this.#ownFiles = new OwnFiles(place, root);
  }

  get restricts(): boolean {
    return this.problem !== undefined || this.active !== undefined;
  }

  get deniedPatterns(): Restrictions["deniedPatterns"] {
    return this.#policies.flatMap(({ deniedPatterns }) => deniedPatterns);
  }

  get written(): WrittenRules {
    return this.#policies.at(-1)?.written ?? { root: this.place.cwd, denied: [], readOnly: [], allowed: [], off: [] };
  }

  ruleFor(path: string): string | undefined {
    return this.#policies.map((policy) => policy.ruleFor(path)).find(Boolean);
  }

  mayRead(path: string): boolean {
    return this.problem === undefined && this.#policies.every((policy) => policy.mayRead(path));
  }

  /** The presets behind `mayRead`, from which another process gets the same answers. */
  get inForce(): RootedPreset[] {
    if (this.problem !== undefined) return [{ preset: NO_READS, root: this.place.cwd }];
    return this.#policies.map(({ source }) => source);
  }

  /** A denial outranks a question, and one question covers all of a call's doubts. */
  objection(call: ToolCall, action: Action): Objection | undefined {
    // With no preset, only a call that could change the settings needs checking.
    if (!this.restricts && (action.kind === "read" || action.kind === "search")) return undefined;
    const required = requiredAccessOf(call, action, this.place, this.restricts ? "all" : "writes");
    if (this.problem !== undefined && action.kind !== "plan" && call.tool !== "acpm") {
      // The agent may help to mend the file.
      const isFileTool = (action.kind === "read" || action.kind === "edit") && required.accesses.length > 0;
      if (!isFileTool || required.accesses.some(({ path }) => path !== this.file))
        return { verdict: "deny", reason: `No tool runs until the permission presets are mended. ${this.problem}` };
    }
    const all = [...this.#policies, this.#ownFiles].flatMap((rules) => rules.objections(required, this.restricts));
    const isListed = findTool(this.place.vocabulary, call.tool) !== undefined;
    const unlisted = isListed
      ? undefined
      : this.#policies.map((policy) => policy.questionAbout(call.tool)).find(Boolean);
    if (all.length === 0) return unlisted;
    const reasons = [...new Set(all.map(({ reason }) => reason))];
    const reason = [...new Set([reasons[0], reasons.at(-1), unlisted?.reason])].filter(Boolean).join(" ");
    return all.find(({ verdict }) => verdict === "deny") ?? { verdict: "ask", rule: all[0]?.rule, reason };
  }

  /** Adds the presets that an agent's call took away, and gives them. */
  async #addHeldPresets({ place, session }: Sources): Promise<Preset[]> {
    const held = new HeldRules(place, session?.id);
    const rules = await held.read();
    if (held.file.problem !== undefined) throw new Error(`${held.file.problem} Mend that file, or delete it.`);
    return rules.flatMap(({ root, preset }) => {
      if (preset === undefined) return [];
      this.#policies.push(new Policy(preset, { ...place, cwd: root }));
      this.active ??= { preset, by: HELD };
      return preset;
    });
  }

  async #read(sources: Sources): Promise<void> {
    const { inherited, place } = sources;
    const held = await this.#addHeldPresets(sources);
    const content = await readPresets(this.file);
    this.presets = content?.presets ?? [];
    if (inherited) {
      const theirs = inherited.file === this.file ? content : await readPresets(inherited.file);
      const preset = presetNamed(inherited.preset, [...(theirs?.presets ?? []), ...held], inherited.file);
      // A subagent may work in another worktree, where the same paths must hold.
      for (const cwd of new Set([inherited.file, this.file].map(rootOf)))
        this.#policies.push(new Policy(preset, { ...place, cwd }));
      this.active = { preset, by: "the parent session" };
      if (inherited.file === this.file || content === undefined) return;
    }
    const choice = await choose(content, sources);
    if (choice === undefined) return;
    const isChosen = ({ name }: Preset): boolean => name === choice.name;
    if (held.some(isChosen) && !this.presets.some(isChosen)) return;
    try {
      const preset = presetNamed(choice.name, this.presets, this.file);
      this.#policies.push(new Policy(preset, { ...place, cwd: rootOf(this.file) }));
      this.chosen = preset;
      this.active ??= { preset, by: choice.by };
    } catch (error) {
      throw new Error(`${errorMessage(error)} It is named by ${choice.by}. ${howToFix(choice, this.presets)}`);
    }
  }
}

function howToFix({ name, undo }: Choice, presets: readonly Preset[]): string {
  const isStarter = STARTERS.some((starter) => starter.name === name);
  const ways = [
    isStarter ? `run \`jev permissions add ${name}\` in a terminal` : "add that preset",
    presets.length > 0 && "type /jev permissions switch NAME",
    undo,
  ];
  return `To go on, ${ways.filter(Boolean).join(", or ")}.`;
}

async function choose(
  content: PresetsFile | undefined,
  { place, loaded, session }: Sources,
): Promise<Choice | undefined> {
  const own = session && ((await readSessionChoice(place, session.id)) ?? session.forkedWith);
  if (own !== undefined) return { name: own, by: "this session's /jev permissions switch" };
  const [first, second] = content?.presets ?? [];
  // With one preset or none, a hidden `defaultPreset` could have chosen nothing stricter.
  if (second && loaded.presetProblems.length > 0)
    throw new Error(describeProblems(loaded.presetProblems, "That may hide acpm.defaultPreset."));
  const { defaultPreset } = loaded.config.acpm;
  if (defaultPreset) return { name: defaultPreset, by: "acpm.defaultPreset", undo: UNSET_DEFAULT };
  if (content?.activePreset)
    return { name: content.activePreset, by: "activePreset", undo: "run `jev permissions switch NAME` in a terminal" };
  return first && { name: first.name, by: "its place as the first preset" };
}
