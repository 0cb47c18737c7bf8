import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import type { TestProject } from "vitest/node";
import { CHECKOUT } from "./host.ts";

declare module "vitest" {
  interface ProvidedContext {
    /** A scratch folder that lasts for the whole run, for files that are made outside any one test. */
    runFolder: string;
    /** In `npm run test:soak`, where a test may take its full size. */
    isSoak: boolean;
    /** Makes hosts cheaper in `npm test`. The other suites and the benchmarks run them as users do. */
    hostEnv?: NodeJS.ProcessEnv;
  }
}

/** How hot code must be for Bun to optimise it: the loops over large files still are, and start-up code is not. */
const HOT_COUNT = "30000";

const HOST_ENV = {
  // A host that lives for a second gains little from Bun's compilers and helper threads.
  BUN_JSC_thresholdForJITAfterWarmUp: "5000",
  BUN_JSC_thresholdForJITSoon: "1000",
  BUN_JSC_thresholdForOptimizeAfterWarmUp: HOT_COUNT,
  BUN_JSC_thresholdForOptimizeAfterLongWarmUp: HOT_COUNT,
  BUN_JSC_thresholdForOptimizeSoon: HOT_COUNT,
  BUN_JSC_useFTLJIT: "0",
  BUN_JSC_useConcurrentJIT: "0",
  BUN_JSC_useConcurrentGC: "0",
  BUN_JSC_numberOfGCMarkers: "1",
  PATH: [join(CHECKOUT, "test/support/bin"), process.env.PATH].join(delimiter),
};

export default function setup(project: TestProject): () => void {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "jev-")));
  project.provide("runFolder", folder);
  project.provide("isSoak", project.name === "soak");
  if (project.name === "main") project.provide("hostEnv", HOST_ENV);
  return () => rmSync(folder, { recursive: true, force: true });
}
