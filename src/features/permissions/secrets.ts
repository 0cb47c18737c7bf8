import { isDeepStrictEqual } from "node:util";
import type { Preset, Rule } from "./preset.ts";

const rules = (access: Rule["access"], paths: string): Rule[] => paths.split(" ").map((path) => ({ path, access }));

const KEYS = "*.pem *.key ~/.ssh ~/.aws ~/.gnupg ~/.netrc";
const SAMPLE = "{example,sample,template,dist}";

/** What the starters keep from the agent. */
export const SECRETS = [
  ...rules("denied", `**/.env **/.env.* **/*.env ${KEYS}`),
  ...rules("read-write", `**/.env.${SAMPLE} **/.env.*.${SAMPLE} **/{example,sample,template}.env`),
];

const FIRST_SECRETS = [
  ...rules("denied", `**/.env **/.env.* ${KEYS}`),
  ...rules("read-write", "**/.env.{example,sample,template}"),
];

/** Upgrades a preset that begins with the starters' first list, which missed `prod.env`. Added rules stay. */
export function withCurrentSecrets(preset: Preset): Preset {
  const { folderPermissions } = preset;
  return isDeepStrictEqual(folderPermissions.slice(0, FIRST_SECRETS.length), FIRST_SECRETS)
    ? { ...preset, folderPermissions: [...SECRETS, ...folderPermissions.slice(FIRST_SECRETS.length)] }
    : preset;
}
