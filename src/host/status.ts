import { configFileIn } from "../config/global.ts";
import type { Config } from "../config/schema.ts";
import { type Target, VENDORS } from "../judge/target.ts";

export function isJudging({ enabled, mode }: Config): boolean {
  return enabled && mode !== "off";
}

/** The settings in force. Names where the key came from, never the key. */
export function statusLines(config: Config, target: Target): string[] {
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

export function noKeyLine({ provider: { selected } }: Config): string {
  const provider = selected === "local" ? "jev_compatible" : selected;
  return (
    `Jev has no key and is using its embedded judge. Set ${VENDORS[provider].keyVariable}, or provider.${provider}.apiKey in ${configFileIn("~")}. ` +
    'Span-01 Lite is free with an OpenRouter key (provider.selected: "respan-ai"); "local" silences this line.'
  );
}
