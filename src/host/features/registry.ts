import type { Feature } from "../feature.ts";
import { act } from "./act.ts";
import { advice } from "./advice.ts";
import { audit } from "./audit.ts";
import { status } from "./status.ts";
import { telemetry } from "./telemetry.ts";
import { trust } from "./trust.ts";
import { updates } from "./updates.ts";

/** Started in this order, which is also the order of their listeners and of their guards on a tool call. */
export const FEATURES: readonly Feature[] = [status, advice, act, audit, trust, updates, telemetry];
