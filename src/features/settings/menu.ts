import { configFileIn } from "../../config/global.ts";
import { excludedByCodeSearch } from "../../config/merge.ts";
import type { Config } from "../../config/schema.ts";
import { shortPath } from "../../lib/paths/resolve.ts";
import type { Command } from "../../runtime/commands.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { readSettings } from "../../runtime/settings.ts";
import { hasUser } from "../../runtime/user-interface.ts";
import { permissions } from "../permissions/feature.ts";
import { inheritedPreset } from "../permissions/inheritance.ts";
import type { Preset } from "../permissions/preset.ts";
import { addStarter, STARTERS } from "../permissions/starters.ts";
import { PRUNER_NEEDS } from "../prune/pruner.ts";
import { saveSetting } from "./save-setting.ts";
import { appliesAtOnce, isOn, type Switchable, switchables } from "./switchable.ts";

const PRESET = "preset";
const USAGE = `/jev settings FEATURE on|off, or /jev settings ${PRESET} NAME`;
/** One with no limits would be a way to loosen the rules. */
const OFFERED_STARTERS = STARTERS.filter(({ folderPermissions }) => folderPermissions.length > 0);

const onOrOff = (on: boolean): string => (on ? "on" : "off");

/** An agent can start a harness with our command as its prompt. Such a run has no user, or has its parent's preset. */
function isUsers({ harness }: Session): boolean {
  return hasUser(harness.ui) && harness.subagent === undefined && inheritedPreset(harness.env) === undefined;
}

function switchDecision(session: Session, { decision }: Switchable, on: boolean): void {
  const { config } = session;
  if (decision === undefined || config.decisions[decision] === on) return;
  session.config = { ...config, decisions: { ...config.decisions, [decision]: on } };
  session.setMode(config.mode);
}

async function switchFeature(session: Session, feature: Switchable, on: boolean): Promise<readonly string[]> {
  const { word, key, command, obstacle } = feature;
  const { harness, features, config } = session;
  if (command) return features.runCommand("jev", `${command} ${onOrOff(on)}`);
  // Saving checks only the user's own file, and these may be on in the project's.
  const [excluded] = key === "experimentalCodeSearch" && on ? excludedByCodeSearch(config) : [];
  if (excluded) throw new Error(`search cannot be combined with "decisions.${excluded}". Turn that off first.`);
  const { lines, isOutranked } = await saveSetting(session, key, on);
  if (isOutranked) return lines;
  switchDecision(session, feature, on);
  const state = `${word} is ${onOrOff(on)}`;
  const idle = obstacle?.(session);
  if (idle !== undefined) return [on ? `${state}, but does nothing here: ${idle}.` : `${state}.`, ...lines];
  if (isOn(feature, session.config) === on) return [`${state}.`, ...lines];
  return [`${state} after a reload: ${harness.howToReload ?? `restart ${harness.name}`}.`, ...lines];
}

/** A preset in force stays in force, so this can only tighten. */
async function addPreset(session: Session, name: string): Promise<string[]> {
  const { place, features, harness } = session;
  if (!OFFERED_STARTERS.some((starter) => starter.name === name))
    throw new Error(`Name one of these presets: ${OFFERED_STARTERS.map((starter) => starter.name).join(", ")}.`);
  // A change to the rules' files during a call would be taken for the agent's.
  if (!harness.isIdle()) throw new Error("A preset can be added once the agent has stopped.");
  const activePreset = features.stateOf(permissions);
  const { file, added } = await addStarter(place.cwd, name);
  if (activePreset.permissions.active === undefined) await activePreset.reload();
  const { active, problem } = activePreset.permissions;
  const inForce = active?.preset.name;
  return [
    `${added ? "Added the preset" : "There is already a preset"} ${name} in ${shortPath(file, place)}.`,
    problem ??
      (inForce === name
        ? "It is in force."
        : `${inForce} stays in force. /jev permissions switch ${name} changes that.`),
  ];
}

interface Row {
  readonly label: string;
  pick(): Promise<readonly string[]>;
}

/** A feature that waits for a reload shows as it will be. */
function featureRows(session: Session, saved: Config): Row[] {
  const features = switchables(session);
  const width = Math.max(...features.map(({ word }) => word.length));
  return features.map((feature) => {
    const isOnNow = isOn(feature, session.config);
    const on = appliesAtOnce(feature) ? isOnNow : isOn(feature, saved);
    const about = on === isOnNow ? feature.about : "after a reload";
    return {
      label: `${onOrOff(on).padEnd(3)}  ${feature.word.padEnd(width)}  ${about}`,
      pick: () => switchFeature(session, feature, !on),
    };
  });
}

async function pickFrom({ harness }: Session, title: string, rows: readonly Row[]): Promise<readonly string[]> {
  const labels = rows.map(({ label }) => label);
  const picked = await harness.ui.choose?.(title, labels, new AbortController().signal);
  return rows.find(({ label }) => label === picked)?.pick() ?? ["Nothing was changed."];
}

function presetMenu(session: Session): Promise<readonly string[]> {
  const rowOf = ({ name, description }: Preset): Row => ({
    label: `${name}: ${description}`,
    pick: () => addPreset(session, name),
  });
  return pickFrom(session, "Add which preset to this project?", OFFERED_STARTERS.map(rowOf));
}

async function showMenu(session: Session): Promise<readonly string[]> {
  const { harness } = session;
  const rows = featureRows(session, (await readSettings(harness, { maintain: false })).config);
  if (isUsers(session) && harness.ui.choose) {
    const presets = { label: "Add a permission preset…", pick: () => presetMenu(session) };
    return pickFrom(session, "Jev's settings: choose one to switch it", [...rows, presets]);
  }
  const how = isUsers(session)
    ? `To change one: ${USAGE} (${OFFERED_STARTERS.map(({ name }) => name).join(", ")}).`
    : elsewhere();
  return [...rows.map(({ label }) => label), how];
}

function elsewhere(): string {
  return `Settings cannot be changed from here. Run \`jev init\` in a terminal, or edit ${configFileIn("~")}.`;
}

function changeSettings(session: Session, argument: string): Promise<readonly string[]> {
  if (argument === "") return showMenu(session);
  if (!isUsers(session)) throw new Error(elsewhere());
  const [, word, value = ""] = /^(\S+)\s*(.*)$/s.exec(argument) ?? [];
  if (word === PRESET)
    return value === "" && session.harness.ui.choose ? presetMenu(session) : addPreset(session, value);
  const features = switchables(session);
  // `/jev why` and the reports name a feature by its decision.
  const feature = features.find((one) => one.word === word || (one.decision && one.decision === word));
  if (feature && ["on", "off"].includes(value)) return switchFeature(session, feature, value === "on");
  throw new Error(`Use ${USAGE}. The features are ${features.map((one) => one.word).join(", ")}.`);
}

function choices(session: Session, typed: string): string[] {
  const words = switchables(session).map(({ word }) => word);
  if (!typed.includes(" ")) return [...words, PRESET];
  return [
    ...words.flatMap((word) => [`${word} on`, `${word} off`]),
    ...OFFERED_STARTERS.map(({ name }) => `${PRESET} ${name}`),
  ];
}

function pruneSwitch(value: "on" | "off"): Command<Session> {
  return {
    about: `turn pruning ${value}, from the next reload`,
    needs: PRUNER_NEEDS,
    run: (session) => changeSettings(session, `prune ${value}`),
  };
}

export const settingsMenu: Feature<Session> = {
  start: (session) => session,
  commands: {
    settings: {
      group: "setup",
      takes: `[FEATURE on|off] [${PRESET} NAME]`,
      about: "switch features, or add a permission preset",
      choices,
      run: changeSettings,
    },
    "prune on": pruneSwitch("on"),
    "prune off": pruneSwitch("off"),
  },
};
