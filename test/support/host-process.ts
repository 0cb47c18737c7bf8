import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { host } from "./host.ts";

/** An event, a response or a session entry. Hosts differ in the rest of its fields. */
export interface HostRecord {
  type: string;
  [field: string]: unknown;
}

/** A running host and everything that it has printed. */
export class HostProcess extends EventEmitter<{ event: [HostRecord]; change: [] }> {
  readonly events: HostRecord[] = [];
  /** The exit code, or null if it was killed. */
  readonly exited: Promise<number | null>;
  stdout = "";
  stderr = "";
  readonly #child: ChildProcessWithoutNullStreams;
  #running = true;

  constructor(args: string[], cwd: string, env: NodeJS.ProcessEnv) {
    super();
    const [program = "", ...leadingArgs] = host.command;
    this.#child = spawn(program, [...leadingArgs, ...args], { cwd, env });
    let partialLine = "";
    this.#child.stdout.setEncoding("utf8").on("data", (text: string) => {
      this.stdout += text;
      // Not readline, which also splits at U+2028 inside a JSON string.
      const lines = (partialLine + text).split("\n");
      partialLine = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("{")) this.#record(JSON.parse(line));
    });
    this.#child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr += text;
    });
    for (const source of [this.#child, this.#child.stdin]) {
      source.on("error", (error: Error) => {
        this.stderr += `${error.message}\n`;
      });
    }
    this.exited = new Promise((resolve) => {
      this.#child.on("close", (code) => {
        this.#running = false;
        this.emit("change");
        resolve(code);
      });
    });
  }

  /** The first matching event from index `from` on. Rejects, with the host's stderr, if it exits first. */
  async waitFor(matches: (event: HostRecord) => boolean, from = 0): Promise<HostRecord> {
    for (;;) {
      const found = this.events.slice(from).find(matches);
      if (found) return found;
      if (!this.#running) throw new Error(`${host.name} exited early.\n${this.stderr}`);
      await once(this, "change");
    }
  }

  write(message: object): void {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** Closes stdin, which lets the host finish and shut down in order. */
  finish(): Promise<number | null> {
    this.#child.stdin.end();
    return this.exited;
  }

  kill(): Promise<number | null> {
    this.#child.kill("SIGKILL");
    return this.exited;
  }

  #record(event: HostRecord): void {
    this.events.push(event);
    this.emit("event", event);
    this.emit("change");
  }
}
