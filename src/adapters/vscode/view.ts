import * as vscode from "vscode";
import { shortPath } from "../../lib/paths/resolve.ts";
import { inert } from "../../lib/text/terminal.ts";
import { STAGE, VIEW } from "./ids.ts";
import type { SessionSnapshot } from "./model/project.ts";
import { escapeMarkup } from "./model/text.ts";
import { type Row, rowsOf, sizeText } from "./model/tree.ts";
import type { Workspace } from "./workspace.ts";

const URI_LIST = "text/uri-list";
const TOGGLE_FOCUSED_ROW = "list.toggleSelection";
const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

/** What the editor hands to a command that is run on a row. */
export interface Node {
  readonly session: SessionSnapshot;
  readonly row: Row;
}

type OnDrop = (uris: vscode.Uri[], session: SessionSnapshot | undefined) => Promise<void>;

export interface View extends vscode.Disposable {
  /** The rows that a key acts on: the selected ones, unless the arrow keys have moved on to another. */
  rowsAtKeyboard(): Promise<readonly Node[]>;
}

export function createView(workspace: Workspace, onDrop: OnDrop): View {
  const view = vscode.window.createTreeView<Node>(VIEW, {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: workspace.onDidChange,
      getChildren: (node) => (node ? nodesOf(node.session, node.row.children?.() ?? []) : topNodes(workspace)),
      getTreeItem: itemOf,
    },
    dragAndDropController: {
      dragMimeTypes: [],
      dropMimeTypes: [URI_LIST],
      async handleDrop(target, transfer) {
        const lines = (await transfer.get(URI_LIST)?.asString())?.match(/^[^#\s].*/gm) ?? [];
        const uris = lines.map((line) => vscode.Uri.parse(line));
        if (uris.length > 0) await onDrop(uris, target?.session);
      },
    },
  });
  const heading = workspace.onDidChange(() => {
    const { projects, withSession } = workspace;
    const only = projects.length === 1 ? withSession[0]?.shown : undefined;
    view.description = only && summary(only);
    view.message = projects.flatMap(({ problem }) => (problem ? escapeMarkup(problem) : [])).join("\n") || undefined;
    void vscode.commands.executeCommand("setContext", STAGE, stageOf(workspace));
  });
  return Object.assign(vscode.Disposable.from(view, heading), { rowsAtKeyboard: () => rowsAtKeyboard(view) });
}

/** An extension is not told which row has the focus. Toggling that row's selection, and toggling it back, gives it away. */
async function rowsAtKeyboard(view: vscode.TreeView<Node>): Promise<readonly Node[]> {
  const selected = view.selection;
  await vscode.commands.executeCommand(TOGGLE_FOCUSED_ROW);
  const focused = view.selection.filter((node) => !selected.some((one) => idOf(one) === idOf(node)));
  await vscode.commands.executeCommand(TOGGLE_FOCUSED_ROW);
  return focused.length > 0 ? focused : selected;
}

function idOf({ session, row }: Node): string {
  return JSON.stringify([session.folder.path, session.files.id, row.id]);
}

function stageOf({ projects, withSession }: Workspace): string {
  if (projects.length === 0) return "noFolder";
  if (withSession.length > 0) return "session";
  return projects.some(({ isOn }) => isOn) ? "waiting" : "off";
}

function summary({ title, parts }: SessionSnapshot): string {
  return `${sizeText(parts)} · ${title}`;
}

function nodesOf(session: SessionSnapshot, rows: readonly Row[]): Node[] {
  return rows.map((row) => ({ session, row }));
}

/** With several projects open, each that has a session gets a row of its own. */
function topNodes({ projects }: Workspace): Node[] {
  return projects.flatMap(({ name, folder, shown }) => {
    if (!shown) return [];
    const children = (): Row[] => rowsOf(shown.parts, folder.place);
    if (projects.length === 1) return nodesOf(shown, children());
    const texts = { id: "project", icon: "root-folder", label: inert(name), description: summary(shown) };
    return nodesOf(shown, [{ kind: "project", ...texts, parts: shown.parts, startsOpen: true, children }]);
  });
}

function itemOf({ session, row }: Node): vscode.TreeItem {
  const { kind, label, description, path, parts, children, startsOpen } = row;
  const preview = parts.length === 1 && !children ? (parts[0]?.preview ?? "") : "";
  const name = path ? shortPath(path, session.folder.place) : label;
  return {
    id: idOf({ session, row }),
    label,
    description,
    // A string is shown as it is, where a MarkdownString would be rendered.
    tooltip: [name, description, ...preview.split("\n")].map(inert).join("\n").trim(),
    accessibilityInformation: { label: `${label}, ${description}` },
    contextValue: kind,
    collapsibleState: children ? (startsOpen ? Expanded : Collapsed) : None,
    resourceUri: path && kind !== "part" ? vscode.Uri.file(path) : undefined,
    iconPath: new vscode.ThemeIcon(row.icon),
    command: path && kind !== "folder" ? opening(path, row) : undefined,
  };
}

function opening(path: string, { parts }: Row): vscode.Command {
  const lines = parts[0]?.lines;
  const selection = lines && new vscode.Range(Math.max(lines.from - 1, 0), 0, Math.max(lines.to, 0), 0);
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.file(path), { selection }] };
}
