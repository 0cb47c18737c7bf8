import type { Feature } from "../feature.ts";
import { advice } from "./advice.ts";
import { audit } from "./audit.ts";
import { status } from "./status.ts";
import { trust } from "./trust.ts";

/** Started in this order, which is also the order of their listeners and of their guards on a tool call. */
export const FEATURES: readonly Feature[] = [status, advice, audit, trust];
