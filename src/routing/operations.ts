import type { Operation } from "./operation.ts";
import { routeOperation } from "./route.ts";

/** The layer's tools, in the order that they are listed. */
export const OPERATIONS: readonly Operation[] = [routeOperation];
