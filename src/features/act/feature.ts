import { reportExactStatus } from "../../adapters/pi/exact-status/feature.ts";
import type { Feature } from "../../runtime/feature.ts";
import { followUpOnEdits } from "./follow-up.ts";
import { guardCalls } from "./preflight-guard.ts";
import { applySwitches } from "./switches.ts";

/** What `act` mode adds to `advise`. It starts after `advice`, whose listeners begin the rounds that it acts on. */
export const act: Feature<void> = {
  start(session) {
    guardCalls(session);
    followUpOnEdits(session);
    applySwitches(session);
  },
};

/** The part of `act` that adds to a tool's result, and so starts before the features that read one. */
export const exactStatus: Feature<void> = { start: reportExactStatus };
