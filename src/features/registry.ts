import type { AnyFeature } from "../runtime/feature.ts";
import { act } from "./act/feature.ts";
import { switches } from "./act/switches.ts";
import { advice } from "./advice/feature.ts";
import { audit } from "./audit/feature.ts";
import { explain } from "./explain/feature.ts";
import { tls } from "./logs/feature.ts";
import { permissions } from "./permissions/feature.ts";
import { ruleWatch } from "./permissions/rule-watch-feature.ts";
import { pins } from "./pins/feature.ts";
import { proof } from "./proof/feature.ts";
import { verify } from "./proof/verify.ts";
import { prune } from "./prune/feature.ts";
import { recall } from "./prune/recall.ts";
import { review } from "./review/feature.ts";
import { codeSearch } from "./search/feature.ts";
import { doctor } from "./settings/doctor.ts";
import { greeting } from "./settings/greeting.ts";
import { help } from "./settings/help.ts";
import { judgeChoice } from "./settings/judge.ts";
import { settingsMenu } from "./settings/menu.ts";
import { status } from "./settings/status.ts";
import { trust } from "./settings/trust.ts";
import { shadow } from "./shadow/feature.ts";
import { telemetry } from "./telemetry/feature.ts";
import { updates } from "./update/feature.ts";
import { usage } from "./usage/feature.ts";
import { report } from "./usage/report-command.ts";

/** Started in this order, which is also the order of their listeners. */
export const FEATURES: readonly AnyFeature[] = [
  status,
  settingsMenu,
  judgeChoice,
  usage,
  advice,
  proof,
  verify,
  ruleWatch,
  permissions,
  pins,
  act,
  switches,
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
  help,
  updates,
  telemetry,
  review,
  greeting,
];
