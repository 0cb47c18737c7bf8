import { setFlagsFromString } from "node:v8";

/**
 * For a command that serves a stream of requests. Left alone, V8 answers a burst by doubling its heap, though little
 * of it stays in use. A harness starts the command, so these cannot be flags of `node`.
 */
export function keepHeapSmall(): void {
  if (!process.versions.bun) setFlagsFromString("--optimize-for-size --semi-space-growth-factor=1");
}
