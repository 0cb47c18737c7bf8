import { findFolder, prepareFolder } from "../../config/contexty/folder.ts";
import { grantConsent } from "../../config/grants.ts";
import { type Provider, ROUTER_SPELLING } from "../../config/providers.ts";
import { switchPreset } from "../../features/permissions/switch.ts";
import { reviewProject } from "../../features/settings/review-project.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { type CheckResult, ok } from "../doctor/check.ts";
import { installRouter } from "../install.ts";

/** A starter, or a preset that the project already has. */
export async function activatePreset(name: string, around: Surroundings): Promise<CheckResult[]> {
  const file = await switchPreset(name, around, { orStarter: true });
  return [ok(`${name} is the active preset in ${file}`)];
}

/** The plugin exports a session's context only where this folder exists. */
export async function shareContext(around: Surroundings): Promise<CheckResult[]> {
  const folder = await findFolder(around);
  await prepareFolder(folder);
  return [ok(`sessions in this project show their context through ${folder.path}`)];
}

/** With `confirmed`, a person chose the provider, so it need not wait for `jev trust`. */
export async function setUpRouter(
  provider: Provider | undefined,
  confirmed: boolean,
  around: Surroundings,
): Promise<CheckResult[]> {
  const { lines } = await installRouter({ project: around.cwd, home: around.home, provider });
  const review = confirmed && provider ? await reviewProject(around) : undefined;
  // A grant covers every setting that awaits consent, so it is given only when the provider is the only one.
  if (provider && review?.lines.join() === `provider = "${ROUTER_SPELLING[provider]}"` && !review.problem)
    await grantConsent(review);
  return [ok(`${lines[0]} \`jev add HARNESS\` offers the server to a harness.`)];
}
