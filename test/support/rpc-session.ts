import { readFileSync } from "node:fs";
import { host, isOmp } from "./host.ts";
import type { HostProcess, HostRecord } from "./host-process.ts";

const SETTLED = isOmp ? "agent_end" : "agent_settled";
const FORK = isOmp ? { list: "get_branch_messages", make: "branch" } : { list: "get_fork_messages", make: "fork" };

export function entriesIn(sessionFile: string): HostRecord[] {
  const lines = readFileSync(sessionFile, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** A host in RPC mode: as close to a person at the keyboard as a test gets. */
export class RpcSession {
  /** What extensions showed with `ui.notify`. */
  readonly notifications: { level: string; message: string }[] = [];
  /** The confirm dialogs that were put to the user. */
  readonly dialogs: { title: string; message: string }[] = [];
  /** The user's answer to confirm dialogs from now on. */
  confirms = false;
  /** The select dialogs that were put to the user. Each stays open until `pick` answers it. */
  readonly menus: { title: string; options: string[]; pick(value?: string): void }[] = [];
  /** The plugin's line in the footer. */
  footer: string | undefined;
  readonly #process: HostProcess;
  #lastId = 0;

  constructor(process: HostProcess) {
    this.#process = process;
    process.on("event", (event) => {
      if (event.type === "extension_ui_request") this.#show(event);
    });
  }

  get events(): HostRecord[] {
    return this.#process.events;
  }

  get stderr(): string {
    return this.#process.stderr;
  }

  /** Resolves when the run has settled. To steer or abort it, keep the promise and await it afterwards. */
  async prompt(message: string): Promise<void> {
    const from = this.events.length;
    await this.send("prompt", { message });
    await this.#process.waitFor((event) => event.type === SETTLED, from);
  }

  /** Runs a slash command that starts no run, and resolves to the notifications that it showed. */
  async command(line: string): Promise<string[]> {
    const from = this.notifications.length;
    const sent = this.send("prompt", { message: line });
    const id = String(this.#lastId);
    await sent;
    // omp accepts a command at once, and reports its end apart.
    if (isOmp) await this.#process.waitFor((event) => event.type === "prompt_result" && event.id === id);
    return this.notifications.slice(from).map(({ message }) => message);
  }

  /** Types a message in mid-run. */
  async steer(message: string): Promise<void> {
    await this.send("prompt", { message, streamingBehavior: "steer" });
  }

  /** Presses Esc. */
  async abort(): Promise<void> {
    await this.send("abort");
  }

  async compact(): Promise<void> {
    await this.send("compact");
  }

  /** Goes on in a new session that holds everything before the last prompt. */
  async fork(): Promise<void> {
    const { messages } = await this.send<{ messages: { entryId: string }[] }>(FORK.list);
    await this.send(FORK.make, { entryId: messages.at(-1)?.entryId });
  }

  async entries(): Promise<HostRecord[]> {
    if (isOmp) return entriesIn((await this.send<{ sessionFile: string }>("get_state")).sessionFile);
    return (await this.send<{ entries: HostRecord[] }>("get_entries")).entries;
  }

  /** Sends any RPC command and resolves to its data. Rejects if the host refuses it. */
  async send<Data = unknown>(type: string, fields: object = {}): Promise<Data> {
    const id = String(++this.#lastId);
    const from = this.events.length;
    this.#process.write({ id, type, ...fields });
    const response = await this.#process.waitFor((event) => event.type === "response" && event.id === id, from);
    if (!response.success) throw new Error(`${host.name} refused ${type}: ${response.error}`);
    return response.data as Data;
  }

  /** Quits as a user would, and resolves to the exit code. */
  quit(): Promise<number | null> {
    return this.#process.finish();
  }

  #show({ id, method, title, message, notifyType, options, statusKey, statusText }: HostRecord): void {
    if (method === "setStatus" && statusKey === "jev") this.footer = statusText as string | undefined;
    if (method === "notify") this.notifications.push({ level: String(notifyType ?? "info"), message: String(message) });
    if (method === "select") {
      const pick = (value?: string) =>
        this.#process.write({ type: "extension_ui_response", id, ...(value ? { value } : { cancelled: true }) });
      this.menus.push({ title: String(title), options: options as string[], pick });
    }
    if (method !== "confirm") return;
    this.dialogs.push({ title: String(title), message: String(message) });
    this.#process.write({ type: "extension_ui_response", id, confirmed: this.confirms });
  }
}
