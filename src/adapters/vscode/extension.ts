import * as vscode from "vscode";
import { errorMessage } from "../../lib/text/error.ts";
import { addFiles, addSelection, addUris, enable, remove, reset, selectSession } from "./commands.ts";
import { type Command, PREFIX } from "./ids.ts";
import { highlightLines, offerSelection } from "./marks.ts";
import { escapeMarkup } from "./model/text.ts";
import { createView } from "./view.ts";
import { Workspace } from "./workspace.ts";

/** It has the same command ids, and an id can be registered only once. */
const EARLIER_EXTENSION = "ttalkkak-lab.contexty-hscmm";

export async function activate({ subscriptions }: vscode.ExtensionContext): Promise<void> {
  if (vscode.extensions.getExtension(EARLIER_EXTENSION)) {
    warn(`Context Explorer replaces ${EARLIER_EXTENSION}. Disable either of the two, and reload the window.`);
    return;
  }
  const workspace = new Workspace();
  /** Runs a command, then refreshes the view, even if the command failed halfway. */
  const run = async (work: () => unknown): Promise<void> => {
    try {
      await work();
    } catch (error) {
      warn(errorMessage(error));
    }
    await workspace.refresh(true);
  };
  const view = createView(workspace, (uris, session) => run(() => addUris(workspace, uris, session)));
  const handlers: Record<Command, (...args: never[]) => unknown> = {
    refresh: () => undefined,
    addFileToContext: (clicked, selected) => addFiles(workspace, clicked, selected),
    addSelectionToContext: () => addSelection(workspace),
    addSelectionToContextWithCurrent: () => addSelection(workspace),
    removePart: (clicked, selected) => remove(view, clicked, selected),
    removeFileContext: (clicked, selected) => remove(view, clicked, selected),
    resetContext: () => reset(workspace),
    selectSession: () => selectSession(workspace),
    enable: () => enable(workspace),
  };
  subscriptions.push(
    workspace,
    view,
    highlightLines(workspace),
    offerSelection(workspace),
    ...Object.entries(handlers).map(([name, handler]) =>
      vscode.commands.registerCommand(`${PREFIX}.${name}`, (...args: never[]) => run(() => handler(...args))),
    ),
  );
  await workspace.refresh(true);
}

function warn(message: string): void {
  void vscode.window.showWarningMessage(escapeMarkup(message));
}
