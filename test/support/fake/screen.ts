import type { CardLook, UserInterface } from "../../../src/runtime/user-interface.ts";

/** What the user is shown, and how they answer. The members are named as in rpc-session.ts. */
export class Screen {
  /** Messages, cards and the greeting. */
  readonly notifications: { level: string; message: string }[] = [];
  readonly dialogs: { title: string; message: string }[] = [];
  /** The user's answer to dialogs from now on. */
  confirms = false;
  /** Each stays open until `pick` answers it. */
  readonly menus: { title: string; options: readonly string[]; pick(value?: string): void }[] = [];
  footer: string | undefined;
  /** Every line of progress so far, a command's or a tool's. */
  readonly progress: string[] = [];

  /** All the notifications, as one text. */
  readonly shown = (): string => this.notifications.map(({ message }) => message).join("\n");

  protected userInterface(isWatched: boolean): UserInterface {
    const tell = (level: string, lines: readonly string[]): void => {
      if (lines.length > 0) this.notifications.push({ level, message: lines.join("\n") });
    };
    const card = ({ tone, heading, details = [], routine }: CardLook): void => {
      if (isWatched || !routine) tell(tone === "warning" ? "warning" : "info", [heading, ...details]);
    };
    const anywhere: UserInterface = { tell, card, greet: (lines) => tell("info", lines) };
    if (!isWatched) return anywhere;
    return {
      ...anywhere,
      status: (line) => {
        this.footer = line;
      },
      confirm: async (title, message) => {
        this.dialogs.push({ title, message });
        return this.confirms;
      },
      choose: (title, options, signal) =>
        new Promise((pick) => {
          this.menus.push({ title, options, pick });
          signal.addEventListener("abort", () => pick(undefined));
        }),
      progress: () => ({ show: (lines) => void this.progress.push(...lines), close() {} }),
    };
  }
}
