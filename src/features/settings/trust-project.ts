import { grantConsent, revokeConsent } from "../../config/grants.ts";
import type { Env } from "../../lib/surroundings.ts";
import { reviewProject } from "./review-project.ts";

interface TrustRequest {
  readonly cwd: string;
  readonly home: string;
  readonly env?: Env;
  readonly revoke: boolean;
  /** Shows the settings to a person and asks. Undefined where there is nobody to ask. */
  readonly confirm: ((question: string, settings: readonly string[]) => Promise<boolean>) | undefined;
}

interface TrustOutcome {
  /** False when consent was needed and not given. */
  readonly ok: boolean;
  /** Safe to print. */
  readonly lines: readonly string[];
}

const RELOAD = "Reload running sessions to apply this.";

const done = (...lines: string[]): TrustOutcome => ({ ok: true, lines });
const refused = (...lines: string[]): TrustOutcome => ({ ok: false, lines });

/** `/jev trust` and `jev trust`. Rejects when the consent record cannot be written. */
export async function trustProject({ cwd, home, env, revoke, confirm }: TrustRequest): Promise<TrustOutcome> {
  const review = await reviewProject({ cwd, home, env });
  if (review === undefined)
    return done(
      "This project has no .omo/jev-plugin.jsonc, .jev/config.json or contexty.config.json, so nothing needs consent.",
    );
  const { file, lines: settings } = review;
  if (revoke) {
    await revokeConsent(review);
    return done(`Consent withdrawn for ${file}. ${RELOAD}`);
  }
  if (review.problem) return refused(review.problem);
  if (settings.length === 0) return done(`Nothing in ${file} needs consent.`);

  const listing = [`${file} asks for:`, ...settings];
  if (review.consented) {
    return done(...listing, "You have already allowed these. /jev trust revoke or jev trust --revoke withdraws that.");
  }
  if (confirm === undefined) {
    return refused(...listing, "Consent needs a person: use /jev trust in a session, or jev trust in a terminal.");
  }
  if (!(await confirm(`Allow these settings from ${file}?`, settings))) return refused("Nothing changed.");
  await grantConsent(review);
  return done(`Allowed. ${RELOAD}`);
}
