import type { Feature } from "../feature.ts";
import { act, exactStatus } from "./act.ts";
import { advice } from "./advice.ts";
import { audit } from "./audit.ts";
import { codeSearch } from "./code-search.ts";
import { context } from "./context.ts";
import { doctor } from "./doctor.ts";
import { explain } from "./explain.ts";
import { permissions } from "./permissions.ts";
import { proof } from "./proof.ts";
import { prune } from "./prune.ts";
import { recall } from "./recall.ts";
import { record } from "./record.ts";
import { report } from "./report.ts";
import { review } from "./review.ts";
import { ruleWatch } from "./rule-watch.ts";
import { shadow } from "./shadow.ts";
import { status } from "./status.ts";
import { telemetry } from "./telemetry.ts";
import { tls } from "./tls.ts";
import { trust } from "./trust.ts";
import { updates } from "./updates.ts";
import { usage } from "./usage.ts";
import { verify } from "./verify.ts";

/** Started in this order, which is also the order of their listeners. */
export const FEATURES: readonly Feature[] = [
  status,
  usage,
  exactStatus,
  record,
  advice,
  proof,
  verify,
  ruleWatch,
  permissions,
  context,
  act,
  codeSearch,
  recall,
  tls,
  prune,
  shadow,
  explain,
  report,
  audit,
  trust,
  doctor,
  updates,
  telemetry,
  review,
];
