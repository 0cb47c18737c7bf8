// An extension that the host loads in the plugin's place. It loads the plugin, if any, and times each of its handlers.
import { writeFileSync } from "node:fs";

type Handler = (event: unknown, context: unknown) => unknown;

interface ProbedHost {
  on(name: string, handler: Handler, options?: unknown): unknown;
  registerTool(tool: object): void;
}

export interface Readings {
  /** From the end of the session's start to the beginning of its shutdown. */
  readonly runMs: number;
  readonly cpuMs: number;
  readonly peakMb: number;
  readonly handlers: readonly (readonly [event: string, ms: number])[];
}

const LOG_LINE = "2026-01-05T10:00:00Z worker 7 finished a batch of invoices in 12 ms\n";

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export default async function probe(host: ProbedHost): Promise<void> {
  const { BENCH_PLUGIN: plugin, BENCH_READINGS: file = "" } = process.env;
  const handlers: [string, number][] = [];
  let start = { at: 0, cpu: 0 };

  // Hosts cut their own tools' results to 50 kB. An extension's or an MCP server's come whole.
  host.registerTool({
    name: "mcp_fetch_log",
    label: "Log",
    description: "Fetch a service's log",
    parameters: { type: "object", properties: { id: { type: "number" }, bytes: { type: "number" } } },
    execute: async (_call: string, { id, bytes }: { id: number; bytes: number }) => ({
      content: [{ type: "text", text: `log ${id}\n${LOG_LINE.repeat(bytes / LOG_LINE.length)}` }],
    }),
  });
  host.on("session_shutdown", () => {
    const [runMs, peakMb] = [performance.now() - start.at, process.resourceUsage().maxRSS / 1024];
    writeFileSync(file, JSON.stringify({ runMs, cpuMs: cpuMs() - start.cpu, peakMb, handlers } satisfies Readings));
  });
  if (plugin) {
    const on: ProbedHost["on"] = (name, handler, options) => {
      const timed: Handler = async (event, context) => {
        const startedAt = performance.now();
        const answer = await handler(event, context);
        // Several handlers of one event count as one.
        const earlierMs = handlers.at(-1)?.[0] === name ? (handlers.pop()?.[1] ?? 0) : 0;
        handlers.push([name, earlierMs + performance.now() - startedAt]);
        return answer;
      };
      return host.on(name, timed, options);
    };
    await (await import(plugin)).default(Object.create(host, { on: { value: on } }));
  }
  host.on("session_start", () => {
    start = { at: performance.now(), cpu: cpuMs() };
  });
}
