import type { StoredReceipt } from "./records.ts";

/** Counts by name. The names come from a file, so they are not used as an object's keys until the end. */
export class Counts {
  readonly #counts = new Map<string, number>();
  total = 0;

  add(name: string): void {
    this.#counts.set(name, (this.#counts.get(name) ?? 0) + 1);
    this.total++;
  }

  /** The share that has one of these names. Null when nothing was counted. */
  rate(...names: string[]): number | null {
    if (this.total === 0) return null;
    return names.reduce((sum, name) => sum + (this.#counts.get(name) ?? 0), 0) / this.total;
  }

  byName(): Record<string, number> {
    return Object.fromEntries(this.#counts);
  }
}

interface LatencyAndCost {
  p50_latency_ms: number | null;
  p95_latency_ms: number | null;
  total_cost_usd: number;
  /** Cases whose cost is unknown, and so not in the total. */
  unpriced_cases: number;
}

export interface RoutingFigures extends LatencyAndCost {
  selected_rate: number | null;
  fallback_rate: number | null;
  no_decision_rate: number | null;
  status_counts: Record<string, number>;
}

/** The statuses, latency and cost of a series of decisions. It keeps one number for each. */
export class Tally {
  readonly statuses = new Counts();
  readonly #latencies: number[] = [];
  #cost = 0;
  #unpriced = 0;

  add(status: string, { latency_ms, cost_usd }: StoredReceipt): void {
    this.statuses.add(status);
    if (typeof latency_ms === "number") this.#latencies.push(latency_ms);
    if (typeof cost_usd === "number") this.#cost += cost_usd;
    else this.#unpriced++;
  }

  latencyAndCost(): LatencyAndCost {
    const sorted = Float64Array.from(this.#latencies).sort();
    const percentile = (share: number): number | null => sorted[Math.ceil(share * sorted.length) - 1] ?? null;
    return {
      p50_latency_ms: percentile(0.5),
      p95_latency_ms: percentile(0.95),
      total_cost_usd: Number(this.#cost.toPrecision(12)),
      unpriced_cases: this.#unpriced,
    };
  }

  routingFigures(): RoutingFigures {
    return {
      selected_rate: this.statuses.rate("selected", "needs_confirmation"),
      fallback_rate: this.statuses.rate("fallback"),
      no_decision_rate: this.statuses.rate("no_decision"),
      status_counts: this.statuses.byName(),
      ...this.latencyAndCost(),
    };
  }
}
