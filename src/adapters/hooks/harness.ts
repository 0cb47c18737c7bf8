import type { Catalogue } from "../../advisors/advisor.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import { inert } from "../../lib/text/terminal.ts";
import type { Harness, Store } from "../../runtime/harness.ts";
import type { UserInterface } from "../../runtime/user-interface.ts";
import { SHOWING_COMMANDS } from "./slash-commands.ts";

const NO_CATALOGUE: Catalogue = { skills: [], tools: [] };

/** What an adapter knows of a session when its first event comes. */
export interface SessionFacts
  extends Pick<
    Harness,
    "name" | "sessionId" | "env" | "rewritesResults" | "subagent" | "guardsSubagents" | "pluginSetup"
  > {
  readonly place: AgentPlace;
  readonly isTrusted: boolean;
  readonly catalogue?: Catalogue;
}

/** A harness in another process, which hears from us only in our answers to its events. */
export class HookHarness implements Harness {
  readonly name: string;
  readonly sessionId: string;
  readonly place: AgentPlace;
  readonly env: NodeJS.ProcessEnv;
  readonly rewritesResults: boolean;
  readonly subagent: Harness["subagent"];
  readonly guardsSubagents: Harness["guardsSubagents"];
  readonly pluginSetup: Harness["pluginSetup"];
  readonly onlyCommands = SHOWING_COMMANDS;
  readonly store: Store;
  readonly ui: UserInterface = {
    tell: (_level, lines) => this.#show(lines),
    card: ({ heading, details = [], routine }) => this.#show(routine ? [] : [heading, ...details]),
    greet: (lines) => this.#show(lines),
  };
  isRunning = false;
  readonly #facts: SessionFacts;
  readonly #unshown: string[] = [];

  constructor(facts: SessionFacts, store: Store) {
    this.name = facts.name;
    this.sessionId = facts.sessionId;
    this.place = facts.place;
    // A copy, since one process may hold several sessions, and each adds its own preset.
    this.env = { ...facts.env };
    this.rewritesResults = facts.rewritesResults;
    this.subagent = facts.subagent;
    this.guardsSubagents = facts.guardsSubagents;
    this.pluginSetup = facts.pluginSetup;
    this.store = store;
    this.#facts = facts;
  }

  isProjectTrusted(): boolean {
    return this.#facts.isTrusted;
  }

  isIdle(): boolean {
    return !this.isRunning;
  }

  model(): undefined {
    return undefined;
  }

  catalogue(): Catalogue {
    return this.#facts.catalogue ?? NO_CATALOGUE;
  }

  /** What the user has not been shown yet. */
  takeLines(): string[] {
    return this.#unshown.splice(0);
  }

  #show(lines: readonly string[]): void {
    this.#unshown.push(...lines.map(inert));
  }
}
