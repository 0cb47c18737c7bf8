import type { Feature } from "../../runtime/feature.ts";
import { followUpOnEdits } from "./follow-up.ts";
import { guardCalls } from "./preflight-guard.ts";

/** What `act` mode adds to `advise` on any harness: preflight, and the follow-up. */
export const act: Feature<void> = {
  start(session) {
    guardCalls(session);
    followUpOnEdits(session);
  },
};
