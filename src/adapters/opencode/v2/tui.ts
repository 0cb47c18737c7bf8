// The part that OpenCode 2 loads in its terminal. It shows what the server's part has to say.
import { PACKAGE_NAME } from "../../../lib/package.ts";
import type { Notice } from "../program.ts";
import { NOTICES } from "./notices.ts";

/** Long enough to read a few lines. */
const TOAST_MS = 8000;

interface TerminalContext {
  readonly client: {
    rpc(definition: object): { events: { on(name: string, handler: (event: { data: Notice }) => void): () => void } };
  };
  readonly ui: {
    readonly router: { current(): { readonly sessionID?: string } };
    readonly dialog: { alert(options: { title: string; message: string }): Promise<void> };
    readonly toast: { show(options: { message: string; variant: string; duration: number; sessionID: string }): void };
  };
}

function setup({ client, ui }: TerminalContext): () => void {
  /** What the open dialog says. A second dialog replaces the first, so it must say both. */
  let unread: readonly string[] = [];
  return client.rpc(NOTICES).events.on("notice", ({ data: { sessionId, level, text, stays } }) => {
    if (!stays || ui.router.current().sessionID !== sessionId)
      return ui.toast.show({ message: text, variant: level, duration: TOAST_MS, sessionID: sessionId });
    const shown = [...unread, text];
    unread = shown;
    void ui.dialog.alert({ title: "Jev", message: shown.join("\n\n") }).then(() => {
      if (unread === shown) unread = [];
    });
  });
}

export default { id: PACKAGE_NAME, setup };
