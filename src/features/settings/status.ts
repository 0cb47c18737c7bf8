import { ACT_DECISIONS } from "../../advisors/registry.ts";
import { configFileIn } from "../../config/global.ts";
import { chosenLogin, loginName } from "../../config/login.ts";
import { VENDORS } from "../../config/providers.ts";
import { type Config, configSchema, isJudging } from "../../config/schema.ts";
import type { Target } from "../../judge/target.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";

/** The settings in force. Names where the key came from, never the key. */
function statusLines(config: Config, target: Target): string[] {
  if (!isJudging(config)) return [`Jev is off (${config.enabled ? 'mode is "off"' : "enabled is false"}).`];
  const { decisions, limits, mode } = config;
  const judge =
    target.kind === "remote"
      ? `model ${target.model} · endpoint ${target.endpoint} · key: ${target.keySource}`
      : "embedded judge · no endpoint, nothing is sent · key: none";
  const enabled = Object.entries(decisions).flatMap(([name, on]) => (on ? name : []));
  const waitMs = target.kind === "remote" ? target.timeoutMs : limits.timeoutMs;
  return [
    `Jev: mode ${mode} · ${judge}`,
    `Decisions: ${enabled.join(", ") || "none"}`,
    `Limits: ${waitMs} ms a wait, ${limits.maxCallsPerAgentRun} calls a prompt, ${limits.stateChars} characters a text`,
  ];
}

export function judgeLine({ config, target }: Session): string {
  return statusLines(config, target)[0] ?? "";
}

/** Undefined unless the embedded judge answers because the chosen login is gone. */
export function signedOutLine({ config, target }: Session): string | undefined {
  const provider = chosenLogin(config);
  if (provider === undefined || target.kind !== "local" || target.why !== "signed-out") return undefined;
  return `Jev: ${loginName(provider, config.login)} is gone, so the embedded judge answers. Sign in again with /login, or choose another judge with /jev judge.`;
}

function noKeyLine({ config, harness }: Session): string {
  const { selected } = config.provider;
  const provider = selected === "local" ? "jev_compatible" : selected;
  const setKey = `${VENDORS[provider].keyVariable}, or provider.${provider}.apiKey in ${configFileIn("~")}`;
  if (chosenLogin(config))
    return `Jev cannot use ${loginName(provider)} in ${harness.name}, and is using its embedded judge. Set ${setKey}.`;
  return (
    `Jev has no key and is using its embedded judge. Set ${setKey}. ` +
    (harness.login ? "/jev judge uses your OpenRouter or TypeSafe login. " : "") +
    'Span-01 Lite is free with an OpenRouter key (provider.selected: "respan-ai"); "local" silences this line.'
  );
}

function greet(session: Session): void {
  const { config, target, harness } = session;
  const lacksKey = isJudging(config) && target.kind === "local" && target.why === "no-key";
  harness.ui.greet([
    ...(config.display.startup ? statusLines(config, target) : []),
    ...(lacksKey ? [noKeyLine(session)] : []),
  ]);
}

/** The settings in force, and whatever kept others from applying. */
function showStatus(session: Session): string[] {
  const { config, target, loaded } = session;
  if (!loaded.valid) return loaded.warnings;
  return [statusLines(config, target), signedOutLine(session) ?? [], loaded.warnings].flat();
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
    if (session.loaded.valid) greet(session);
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
