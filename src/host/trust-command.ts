import { homedir } from "node:os";
import { grantConsent, reviewProject, revokeConsent } from "../config/consent.ts";
import type { HostContext } from "./api.ts";

/** `/jev trust`. Resolves to what to tell the user. */
export async function trustProject(context: HostContext, revoke: boolean): Promise<string> {
  const review = await reviewProject({ cwd: context.cwd, home: homedir() });
  if (review === undefined) return "This project has no .omo/jev-plugin.jsonc, so nothing needs consent.";
  if (revoke) {
    await revokeConsent(review);
    return `Consent withdrawn for ${review.file}. Reload to apply this.`;
  }
  if (review.problem) return review.problem;
  if (review.lines.length === 0) return `Nothing in ${review.file} needs consent.`;
  if (review.consented) return "You have already allowed this project's settings. /jev trust revoke withdraws that.";
  if (!context.hasUI)
    return "Consent needs a person: use /jev trust in an interactive session, or jev trust in a terminal.";
  if (!(await context.ui.confirm(`Allow these settings from ${review.file}?`, review.lines.join("\n"))))
    return "Nothing changed.";
  await grantConsent(review);
  return "Allowed. Reload to apply this.";
}
