import { browserStepOperation } from "./browser/step.ts";
import { compactionOperation } from "./compaction.ts";
import { executionOperation } from "./execution.ts";
import { modelRouteOperation } from "./model-route.ts";
import type { Operation } from "./operation.ts";
import { routeOperation } from "./route.ts";
import { superviseOperation } from "./supervision/supervise.ts";

/** The layer's tools, in the order that they are listed. */
export const OPERATIONS: readonly Operation[] = [
  routeOperation,
  executionOperation,
  superviseOperation,
  browserStepOperation,
  modelRouteOperation,
  compactionOperation,
];
