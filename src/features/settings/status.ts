import { ACT_DECISIONS } from "../../advisors/registry.ts";
import { chosenLogin, loginName } from "../../config/login.ts";
import { VENDORS } from "../../config/providers.ts";
import { type Config, configSchema, isJudging } from "../../config/schema.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { readSettings } from "../../runtime/settings.ts";
import { appliesAtOnce, isOn, type Switchable, switchables } from "./switchable.ts";

export function modeLine(config: Config): string {
  return config.enabled ? `Jev: mode ${config.mode}` : 'Jev: off, as "enabled" is false';
}

export function lacksKey({ config, target }: Session): boolean {
  return isJudging(config) && target.kind === "local" && target.why === "no-key";
}

/** In a few words, with where the text goes. */
export function judgeName(session: Session): string {
  const { target } = session;
  if (target.kind === "remote") return `${target.model} at ${new URL(target.endpoint).host}`;
  return lacksKey(session) ? "no key, using the embedded judge" : "embedded judge";
}

/** Names where the key came from, never the key. */
export function judgeLine(session: Session): string {
  const { config, target } = session;
  if (!isJudging(config)) return `${modeLine(config)} · nothing is judged`;
  return target.kind === "remote"
    ? `${modeLine(config)} · model ${target.model} · endpoint ${target.endpoint} · key: ${target.keySource}`
    : `${modeLine(config)} · ${judgeName(session)} · nothing is sent`;
}

/** Undefined unless the embedded judge answers because the chosen login is gone. */
export function signedOutLine({ config, target }: Session): string | undefined {
  const provider = chosenLogin(config);
  if (provider === undefined || target.kind !== "local" || target.why !== "signed-out") return undefined;
  return `Jev: ${loginName(provider, config.login)} is gone, so the embedded judge answers. Sign in again with /login, or choose another judge with /jev judge.`;
}

export function keyAdvice({ config, harness }: Session): string[] {
  const { selected } = config.provider;
  const provider = selected === "local" ? "jev_compatible" : selected;
  const setKey = `set ${VENDORS[provider].keyVariable} or run \`jev init\``;
  if (chosenLogin(config)) return [`Jev cannot use ${loginName(provider)} in ${harness.name}: ${setKey}.`];
  return [
    `For a remote judge, ${setKey}. Span-01 Lite is free with an OpenRouter key.` +
      (harness.login ? " /jev judge uses your OpenRouter or TypeSafe login." : ""),
  ];
}

function featureLines(session: Session): string[] {
  const { config } = session;
  const features = switchables(session).filter(({ word, decision }) => word !== decision);
  const on = features.filter((feature) => isOn(feature, config));
  const works = (feature: Switchable): boolean => feature.obstacle?.(session) === undefined;
  const decisions = Object.entries(config.decisions).flatMap(([name, isSet]) =>
    isSet && isJudging(config) && !features.some(({ decision }) => decision === name) ? name : [],
  );
  const row = (label: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`${label}: ${items.join(", ")}`] : [];
  return [
    ...row(
      "On",
      on.filter(works).map(({ word }) => word),
    ),
    ...row(
      "Idle",
      on.flatMap((feature) => (works(feature) ? [] : `${feature.word} (${feature.obstacle?.(session)})`)),
    ),
    ...row(
      "Off",
      features.flatMap((feature) => (on.includes(feature) ? [] : feature.word)),
    ),
    ...row("Advice", decisions),
  ];
}

/** The switches that have been saved since the session began, and are not yet in force. */
async function reloadLine(session: Session): Promise<string | undefined> {
  const { config: saved, valid } = await readSettings(session.harness, { maintain: false });
  if (!valid || !session.loaded.valid) return undefined;
  const waiting = switchables(session)
    .filter((feature) => !appliesAtOnce(feature) && isOn(feature, saved) !== isOn(feature, session.config))
    .map((feature) => `${feature.word} ${isOn(feature, saved) ? "on" : "off"}`);
  return waiting.length > 0 ? `After a reload: ${waiting.join(", ")}` : undefined;
}

function limitsLine({ config, target }: Session): string | undefined {
  if (target.kind !== "remote" || !isJudging(config)) return undefined;
  const { maxCallsPerAgentRun, stateChars } = config.limits;
  return `Limits: ${target.timeoutMs} ms a wait, ${maxCallsPerAgentRun} calls a prompt, ${stateChars} characters a text`;
}

/** What is on, and whatever kept other settings from applying. With a fault in them, the rules still hold. */
async function showStatus(session: Session): Promise<string[]> {
  const { loaded, features } = session;
  return [
    loaded.valid ? judgeLine(session) : loaded.warnings,
    featureLines(session),
    (await reloadLine(session)) ?? [],
    `Rules: ${features.inForce().join(", ") || "no preset, bans or pins"}`,
    limitsLine(session) ?? [],
    signedOutLine(session) ?? [],
    loaded.valid ? loaded.warnings : [],
  ].flat();
}

const MODES = configSchema.shape.mode.unwrap().options;

function actLine({ decisions }: Config): string {
  const enabled = ACT_DECISIONS.filter((name) => decisions[name]);
  return enabled.length > 0
    ? `Now acting on: ${enabled.join(", ")}.`
    : `This is the same as advise until you turn on one of these decisions: ${ACT_DECISIONS.join(", ")}.`;
}

function switchMode(session: Session, argument: string): string[] {
  const { config, loaded } = session;
  const mode = MODES.find((name) => name === argument);
  if (mode === undefined) throw new Error(`The mode is ${config.mode}. Use /jev mode and one of: ${MODES.join(", ")}.`);
  // The faulty value may be a redaction.
  if (!loaded.valid)
    throw new Error("Jev stays off while its settings have a fault. /jev names it; mend it and reload.");
  if (!config.enabled)
    throw new Error('Jev stays off while "enabled" is false. Change that in its settings, and reload.');
  if (mode !== config.mode) session.setMode(mode);
  return [
    judgeLine(session),
    ...(mode === "act" ? [actLine(config)] : []),
    "This holds for this session only; no settings file was changed.",
  ];
}

export const status: Feature<Session> = {
  start(session) {
    for (const warning of session.loaded.warnings) session.tell("warning", warning);
    return session;
  },
  commands: {
    status: { group: "setup", about: "show what is on", run: showStatus },
    mode: {
      group: "setup",
      takes: MODES.join("|"),
      about: "set how much Jev does, for this session",
      choices: () => MODES,
      run: switchMode,
    },
  },
};
