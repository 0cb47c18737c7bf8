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
  // The product follows links, as macOS has in /var, and spells out short names, as Windows has in RUNNER~1.
  const temporary = realpathSync.native(tmpdir());
  const folder = mkdtempSync(join(temporary, "jev-"));
  Object.assign(process.env, {
    TMPDIR: temporary,
    TEMP: temporary,
    // Windows hands this to every child that is not given one, and it would name the real home.
    USERPROFILE: folder,
    // Or Git Bash's `ln -s` makes a copy.
    MSYS: "winsymlinks:nativestrict",
    GIT_CONFIG_NOSYSTEM: "1",
  });
  project.provide("runFolder", folder);
  project.provide("isSoak", project.name === "soak");
  if (project.name === "main") project.provide("hostEnv", HOST_ENV);
  return () => rmSync(folder, { recursive: true, force: true });
}
