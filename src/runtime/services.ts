import type { Config } from "../config/schema.ts";
import type { AgentPlace } from "../evidence/vocabulary.ts";
import type { Redact } from "../lib/redaction/redact.ts";
import type { History } from "../transcript/history.ts";
import type { SessionEvents } from "./events.ts";
import type { Harness } from "./harness.ts";

/** What a session's own parts use of it. */
export interface SessionServices {
  readonly harness: Harness;
  readonly place: AgentPlace;
  readonly config: Config;
  readonly redact: Redact;
  history(): History;
  save(type: string, data: unknown): void;
  emit<Name extends keyof SessionEvents>(name: Name, event: SessionEvents[Name]): Promise<void>;
  reportError(error: unknown): void;
}
