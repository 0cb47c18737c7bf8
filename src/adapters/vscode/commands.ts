import * as vscode from "vscode";
import { prepareFolder } from "../../config/contexty/folder.ts";
import { isInside } from "../../lib/paths/resolve.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { inert } from "../../lib/text/terminal.ts";
import { addTargets, addToProject, type PinTarget, removeRows } from "./model/edits.ts";
import { selectedLines } from "./model/lines.ts";
import { type Project, type SessionSnapshot, sessionTitle } from "./model/project.ts";
import { escapeMarkup } from "./model/text.ts";
import type { Node, View } from "./view.ts";
import type { Workspace } from "./workspace.ts";

const MAX_REASONS = 3;
const NO_SESSION = "There is no session here yet. Run /jev context in your agent, then try again.";
const PINNED_FOR_PROJECT = "No session yet, so this is pinned for every session of the project.";
const NOT_ON_DISK = "The agent reads files from disk. Save this one there, then add it.";

/** From a menu `clicked` is the file under the pointer; from the palette there is none, and the open file is meant. */
export async function addFiles(workspace: Workspace, clicked?: unknown, selected?: unknown): Promise<void> {
  const many = Array.isArray(selected) && selected.length > 0 ? selected : [clicked];
  const uris = many.filter((uri) => uri instanceof vscode.Uri);
  const open = openFile();
  await addUris(workspace, uris.length === 0 && open ? [open] : uris);
}

/** An image opens in a preview, which is no text editor. */
function openFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputCustom ? input.uri : vscode.window.activeTextEditor?.document.uri;
}

export async function addUris(
  workspace: Workspace,
  uris: readonly vscode.Uri[],
  session?: SessionSnapshot,
): Promise<void> {
  if (!(await areSaved(uris))) return;
  const targets = uris.map(({ fsPath }) => ({ path: fsPath }));
  await add(workspace, targets, session);
}

export async function addSelection(workspace: Workspace): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || selectedLines(editor.selections).length === 0) throw new Error("Select the lines to add first.");
  if (!(await areSaved([editor.document.uri]))) return;
  // Read only now: formatting on save may have moved the selection.
  const [path, text] = [editor.document.uri.fsPath, editor.document.getText()];
  const targets = selectedLines(editor.selections).map((lines) => ({ path, lines, text }));
  await add(workspace, targets);
}

/** From a key there is no `clicked` row. */
export async function remove(view: View, clicked?: Node, selected: readonly Node[] = []): Promise<void> {
  const nodes = clicked ? (selected.includes(clicked) ? selected : [clicked]) : await view.rowsAtKeyboard();
  for (const session of new Set(nodes.map((node) => node.session))) {
    const rows = nodes.flatMap((node) => (node.session === session ? node.row : []));
    await removeRows(session, rows);
  }
}

export async function reset(workspace: Workspace): Promise<void> {
  const session = (await pickProject(workspace.withSession))?.shown;
  if (!session) return;
  const detail = `Every file and pin leaves the context of “${session.title}”. The conversation and other results stay.`;
  if (await vscode.window.showWarningMessage("Reset the context?", { modal: true, detail }, "Reset"))
    await session.files.reset();
}

export async function selectSession(workspace: Workspace): Promise<void> {
  const project = await pickProject(workspace.withSession);
  if (!project) return;
  const mark = (id: string | undefined): string => (id === project.chosen ? "$(check)" : "$(blank)");
  const sessions = project.sessions.map((session) => ({
    id: session.id,
    label: `${mark(session.id)} ${escapeMarkup(sessionTitle(session))}`,
    description: new Date(session.updated).toLocaleString(vscode.env.language),
  }));
  const latest = { id: undefined, label: `${mark(undefined)} Follow the latest session` };
  const picked = await vscode.window.showQuickPick([latest, ...sessions], { placeHolder: "Session to show" });
  if (picked) project.chosen = picked.id;
}

export async function enable(workspace: Workspace): Promise<void> {
  const project = await pickProject(workspace.projects);
  if (project) await prepareFolder(project.folder);
}

/** Each target goes to the session of its own project, unless it was dropped on `session`. */
async function add(workspace: Workspace, targets: readonly PinTarget[], session?: SessionSnapshot): Promise<void> {
  const owners = targets.map(({ path }) => (session ? undefined : workspace.ownerOf(path)));
  const reasons: string[] = [];
  for (const owner of new Set(owners)) {
    const into = session ?? (owner ?? (await pickProject(workspace.withSession)))?.shown;
    const own = targets.filter((_, at) => owners[at] === owner);
    if (into) reasons.push(...(await addTargets(into, own)));
    else if (owner) reasons.push(...(await addBeforeAnySession(owner, own)));
  }
  if (reasons.length === 0) return;
  const more = reasons.length > MAX_REASONS ? ` And ${reasons.length - MAX_REASONS} more.` : "";
  throw new Error(`Left out ${reasons.slice(0, MAX_REASONS).join(" ")}${more}`);
}

/** No row shows such a pin until a session starts, so a notice says where it went. */
async function addBeforeAnySession({ folder }: Project, targets: readonly PinTarget[]): Promise<string[]> {
  const { reasons, file, undo } = await addToProject(folder, targets);
  const tell = async (): Promise<void> => {
    const picked = await vscode.window.showInformationMessage(PINNED_FOR_PROJECT, "Show Pins", "Undo");
    if (picked === "Undo") await undo?.();
    else if (picked) await vscode.window.showTextDocument(vscode.Uri.file(file));
  };
  if (undo) tell().catch((error: unknown) => vscode.window.showWarningMessage(escapeMarkup(errorMessage(error))));
  return reasons;
}

/** A pin names lines on disk, which are other lines while the editor holds unsaved changes. */
async function areSaved(uris: readonly vscode.Uri[]): Promise<boolean> {
  if (uris.some(({ scheme }) => scheme !== "file")) throw new Error(NOT_ON_DISK);
  const isWanted = (uri: vscode.Uri): boolean =>
    uri.scheme === "file" && uris.some(({ fsPath }) => isInside(fsPath, uri.fsPath));
  const unsaved = vscode.workspace.textDocuments.filter(({ uri, isDirty }) => isDirty && isWanted(uri));
  if (unsaved.length === 0) return true;
  const names = unsaved.map(({ uri }) => inert(vscode.workspace.asRelativePath(uri))).join(", ");
  const options = {
    modal: true,
    detail: `The agent reads files from disk, and there are unsaved changes in ${names}.`,
  };
  if (!(await vscode.window.showWarningMessage("Save before adding?", options, "Save and Add"))) return false;
  return (await Promise.all(unsaved.map((document) => document.save()))).every(Boolean);
}

async function pickProject(projects: readonly Project[]): Promise<Project | undefined> {
  if (projects.length === 0) throw new Error(NO_SESSION);
  if (projects.length === 1) return projects[0];
  const items = projects.map((project) => ({
    project,
    label: escapeMarkup(project.name),
    description: escapeMarkup(project.shown?.title ?? ""),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Project" }))?.project;
}
