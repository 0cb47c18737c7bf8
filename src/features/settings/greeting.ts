import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isJudging } from "../../config/schema.ts";
import { ensureFolder, OWNER_ONLY_FILE } from "../../lib/files/write.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { hasUser } from "../../runtime/user-interface.ts";
import { judgeName, keyAdvice, lacksKey, modeLine } from "./status.ts";
import { isOn, switchables } from "./switchable.ts";

/** True for one caller, ever. Where that cannot be recorded it is never true, or the advice would come at each start. */
async function isFirstAdvice(home: string): Promise<boolean> {
  const marker = join(home, ".omo", "jev-plugin-key-advice-shown");
  try {
    await ensureFolder(dirname(marker));
    await writeFile(marker, "", { flag: "wx", mode: OWNER_ONLY_FILE });
    return true;
  } catch {
    return false;
  }
}

/** The mode, the judge, and whatever a bare install would not have. */
function noticeLine(session: Session): string {
  const { config, harness } = session;
  const extras = switchables(session).filter(
    (feature) => !feature.decision && isOn(feature, config) && !feature.obstacle?.(session),
  );
  return [
    modeLine(config),
    isJudging(config) && judgeName(session),
    extras.map(({ word }) => word).join(", "),
    session.features.inForce().join(", "),
    hasUser(harness.ui) && "/jev help",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The start-up notice. It starts after the features that it names. */
export const greeting: Feature<void> = {
  async start(session) {
    const { config, harness, loaded, place } = session;
    if (!loaded.valid) return;
    const isKeyless = lacksKey(session);
    const notice = config.display.startup ? noticeLine(session) : isKeyless && `Jev: ${judgeName(session)}`;
    const advises = isKeyless && !harness.subagent && (await isFirstAdvice(place.home));
    harness.ui.greet([notice || [], advises ? keyAdvice(session) : []].flat());
  },
};
