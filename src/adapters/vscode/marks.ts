import * as vscode from "vscode";
import { type LineRange, rangesText } from "../../features/pins/files/ranges.ts";
import { commandId, HIGHLIGHT_COLOR, PREFIX } from "./ids.ts";
import { linesInContext, relocatedIn, selectedLines } from "./model/lines.ts";
import type { Workspace } from "./workspace.ts";

/** A CodeLens pushes the text down, so it waits until the selection has come to rest. */
const LENS_DELAY_MS = 400;
/** The editor moves a tint along with an edit, so working it out again can wait for a pause. */
const TYPING_DELAY_MS = 300;

function isOn(setting: "highlight" | "codeLens"): boolean {
  return vscode.workspace.getConfiguration(PREFIX).get(setting, true);
}

/** Tints the lines that the model has. */
export function highlightLines(workspace: Workspace): vscode.Disposable {
  const tint = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor(HIGHLIGHT_COLOR),
  });
  const paint = (): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      const { uri, lineCount, isDirty } = editor.document;
      if (uri.scheme !== "file") continue;
      const parts = isOn("highlight") ? workspace.projects.flatMap((project) => project.partsOf(uri.fsPath)) : [];
      const shown = isDirty && parts.length > 0 ? relocatedIn(editor.document.getText(), parts) : parts;
      const ranges = linesInContext(shown, lineCount).map(({ from, to }) => new vscode.Range(from - 1, 0, to - 1, 0));
      editor.setDecorations(tint, ranges);
    }
  };
  let timer: NodeJS.Timeout | undefined;
  const paintSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(paint, TYPING_DELAY_MS);
  };
  return vscode.Disposable.from(
    { dispose: () => clearTimeout(timer) },
    tint,
    vscode.workspace.onDidChangeTextDocument(paintSoon),
    workspace.onDidChange(paint),
    vscode.window.onDidChangeVisibleTextEditors(paint),
    vscode.workspace.onDidSaveTextDocument(paint),
    vscode.workspace.onDidChangeConfiguration(paint),
  );
}

/** Offers to add the selection, in the status bar and in a CodeLens. With no session to add to, it shows nothing. */
export function offerSelection(workspace: Workspace): vscode.Disposable {
  const offered = (): LineRange[] => {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.uri.scheme !== "file") return [];
    const owner = workspace.ownerOf(editor.document.uri.fsPath);
    return (owner ? owner.shown : workspace.withSession[0]) ? selectedLines(editor.selections) : [];
  };
  const titleOf = (ranges: LineRange[]): string => `Add ${rangesText(ranges.map((lines) => ({ lines })))} to context`;

  const button = vscode.window.createStatusBarItem(`${PREFIX}.addSelection`, vscode.StatusBarAlignment.Right);
  button.name = "Context Explorer";
  button.command = commandId("addSelectionToContextWithCurrent");

  const lensesChanged = new vscode.EventEmitter<void>();
  const lenses: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: lensesChanged.event,
    provideCodeLenses(document) {
      const ranges = document === vscode.window.activeTextEditor?.document && isOn("codeLens") ? offered() : [];
      const command = { title: titleOf(ranges), command: commandId("addSelectionToContext") };
      return ranges.slice(0, 1).map(({ from }) => new vscode.CodeLens(document.lineAt(from - 1).range, command));
    },
  };

  let timer: NodeJS.Timeout | undefined;
  let last = "";
  const update = (): void => {
    const ranges = offered();
    const text = ranges.length > 0 ? `$(pin) ${titleOf(ranges)}` : "";
    // A lens event has the editor ask every extension for its lenses again, so a moving cursor must not cause one.
    const state = text && `${vscode.window.activeTextEditor?.document.uri} ${isOn("codeLens")} ${text}`;
    if (state === last) return;
    last = state;
    button.text = text;
    if (text) button.show();
    else button.hide();
    clearTimeout(timer);
    timer = setTimeout(() => lensesChanged.fire(), LENS_DELAY_MS);
  };
  return vscode.Disposable.from(
    button,
    lensesChanged,
    vscode.languages.registerCodeLensProvider({ scheme: "file" }, lenses),
    workspace.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeTextEditorSelection(update),
    vscode.workspace.onDidChangeConfiguration(update),
  );
}
