import type { ReportedCheck } from "../../evidence/record.ts";
import type { AuditCheck } from "./report.ts";

/** Every check of a session, once each: a background check that ends takes the place of its start. */
export class CheckLog {
  readonly all: AuditCheck[] = [];
  /** Where each background check stands in `all`. */
  readonly #running = new Map<string, number[]>();

  add(checks: readonly ReportedCheck[]): void {
    const started: [string, number][] = [];
    for (const { id, parentId, command, kind, status, doubt } of checks) {
      const key = JSON.stringify([id, kind, command]);
      const index = this.#running.get(key)?.shift() ?? this.all.length;
      this.all[index] = { toolCallId: parentId ?? id, nestedCallId: parentId && id, kind, status, doubt };
      if (doubt === "background") started.push([key, index]);
    }
    for (const [key, index] of started) this.#running.set(key, [...(this.#running.get(key) ?? []), index]);
  }
}
