import { homedir } from "node:os";
import { type LoadedConfig, loadConfig } from "../config/load.ts";
import type { Config } from "../config/schema.ts";
import { errorMessage } from "../files/read.ts";
import { createRedactor } from "../judge/redact.ts";
import { connectJudge, type RemoteJudge } from "../judge/remote.ts";
import { resolveTarget, type Target } from "../judge/target.ts";
import type { Host, HostContext } from "./api.ts";
import { Delivery } from "./delivery.ts";
import { Run } from "./run.ts";
import { type Looks, showCard, showGreeting, tell } from "./screen.ts";
import { isJudging, noKeyLine, statusLines } from "./status.ts";

/** What lasts from a session's start to its shutdown: the config, the judge, and the branch being followed. */
export class Session {
  readonly config: Config;
  readonly #loaded: LoadedConfig;
  readonly #target: Target;
  readonly #host: Host;
  readonly #context: HostContext;
  readonly #looks: Looks;
  readonly #redact: (text: string) => string;
  readonly #judge: RemoteJudge | undefined;
  #reportedError = false;
  /** Present in every mode: notes given earlier must stay in place, or the cache would break. */
  delivery: Delivery;
  /** Absent while judging is off. */
  run: Run | undefined;

  static async start(host: Host, context: HostContext, looks: Looks): Promise<Session> {
    const projectTrusted = context.isProjectTrusted?.() ?? false;
    const loaded = await loadConfig({
      cwd: context.cwd,
      home: homedir(),
      projectTrusted,
      maintain: true,
    });
    for (const warning of loaded.warnings) tell(context, "warning", warning);
    const session = new Session(host, context, looks, loaded);
    if (loaded.valid) session.#greet();
    return session;
  }

  private constructor(host: Host, context: HostContext, looks: Looks, loaded: LoadedConfig) {
    const { config } = loaded;
    const { env } = process;
    const target = resolveTarget(config, env);
    this.config = config;
    this.#loaded = loaded;
    this.#target = target;
    this.#host = host;
    this.#context = context;
    this.#looks = looks;
    this.#redact = createRedactor(config, env);
    this.#judge =
      target.kind === "remote"
        ? connectJudge({ config, env, target, onWarning: (message) => tell(context, "warning", `Jev: ${message}`) })
        : undefined;
    this.delivery = new Delivery(host, () => context.sessionManager.getBranch());
    this.run = this.#follow();
  }

  /** The settings in force, and whatever kept others from applying. */
  status(): string[] {
    const { config, valid, warnings } = this.#loaded;
    return [...(valid ? statusLines(config, this.#target) : []), ...warnings];
  }

  /** The user moved to another place in the session's tree. */
  changeBranch(): void {
    this.run?.close();
    this.delivery = new Delivery(this.#host, () => this.#context.sessionManager.getBranch());
    this.run = this.#follow();
  }

  /** One notice a session: a fault of ours must not become a stream of them. */
  reportError(error: unknown): void {
    if (this.#reportedError) return;
    this.#reportedError = true;
    try {
      tell(
        this.#context,
        "warning",
        `Jev skipped a step after an internal error: ${this.#redact(errorMessage(error))}`,
      );
    } catch {
      // After a reload the old context throws, and nobody is left to tell.
    }
  }

  close(): void {
    this.run?.close();
    this.#judge?.close();
  }

  #follow(): Run | undefined {
    if (!isJudging(this.config)) return undefined;
    return new Run({
      host: this.#host,
      context: this.#context,
      config: this.config,
      home: homedir(),
      judge: this.#judge,
      redact: this.#redact,
      delivery: this.delivery,
      showCard: (customType, data) => showCard(this.#host, this.#context, this.#looks, customType, data),
      onError: (error) => this.reportError(error),
    });
  }

  #greet(): void {
    const { config } = this;
    const target = this.#target;
    const lacksKey = isJudging(config) && target.kind === "embedded" && target.why === "no-key";
    showGreeting(this.#context, [
      ...(config.display.startup ? statusLines(config, target) : []),
      ...(lacksKey ? [noKeyLine(config)] : []),
    ]);
  }
}
