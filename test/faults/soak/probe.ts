import { appendFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Past the longest Retry-After that the plugin honours. */
const LEAP_MS = 2 * 3_600_000;

/** An extension that watches the host from inside, and writes what it sees to `../probe.jsonl`. */
export default function probe(pi) {
  const report = (fact) => appendFileSync("../probe.jsonl", `${JSON.stringify(fact)}\n`);
  process.on("unhandledRejection", (reason) => report({ stray: String(reason?.stack ?? reason) }));
  process.on("uncaughtExceptionMonitor", (error) => report({ stray: String(error.stack) }));
  process.on("warning", ({ name, stack }) => name === "MaxListenersExceededWarning" && report({ stray: stack }));

  // Hosts end with `process.exit`, so their ending shows nothing about timers.
  const timers = new Map();
  let started = 0;
  const running = () => {
    for (const timer of timers.keys()) if (timer._destroyed) timers.delete(timer);
    return [...timers];
  };
  for (const name of ["setTimeout", "setInterval"]) {
    const start = globalThis[name];
    const watched = (...args) => {
      const timer = start(...args);
      const caller = new Error().stack.split("\n")[2] ?? "";
      if (/dist[/\\](extension|openrouter)\.js/.test(caller)) {
        started += 1;
        timers.set(timer, caller.trim());
      }
      return timer;
    };
    globalThis[name] = Object.assign(watched, start);
  }

  // Each prompt comes hours after the last, so an outage's pause is over and the judge is asked again.
  const now = Date.now;
  let ahead = 0;
  Date.now = () => now() + ahead;
  pi.on("input", () => {
    ahead += LEAP_MS;
  });

  pi.registerCommand("weigh", {
    handler: async () => {
      const live = running().length;
      // Buffers are freed a moment after the collection that finds them.
      for (let pass = 0; pass < 3; pass++) {
        collectGarbage();
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      report({ bytes: heapUsed + arrayBuffers, live });
    },
  });
  pi.on("session_shutdown", async () => {
    await new Promise((resolve) => setTimeout(resolve, 50));
    report({ started, holding: running().flatMap(([timer, caller]) => (timer.hasRef() ? caller : [])) });
  });
}

function collectGarbage() {
  if (globalThis.Bun) return globalThis.Bun.gc(true);
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
}
