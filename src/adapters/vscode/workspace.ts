import { homedir } from "node:os";
import * as vscode from "vscode";
import { findFolder } from "../../config/contexty/folder.ts";
import { isInside, realPath } from "../../lib/paths/resolve.ts";
import { Project } from "./model/project.ts";

/** A poll costs a few `stat` calls. The editor's watcher would miss a `.contexty/` above the open folder, or an excluded one. */
const POLL_MS = 700;

/** The projects of the open folders, kept up to date. Folders that share a `.contexty/` are one project. */
export class Workspace implements vscode.Disposable {
  projects: readonly Project[] = [];
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  #reading = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #isDisposed = false;

  get withSession(): Project[] {
    return this.projects.filter(({ shown }) => shown);
  }

  /** The innermost project that holds a file. */
  ownerOf(path: string): Project | undefined {
    const real = realPath(path);
    return this.projects
      .filter(({ folder }) => isInside(folder.place.cwd, real))
      .sort((one, other) => other.folder.path.length - one.folder.path.length)[0];
  }

  /** Reads the projects now, then keeps polling. With `force`, also those whose files look unchanged. */
  refresh(force = false): Promise<void> {
    this.#reading = this.#reading.then(async () => {
      clearTimeout(this.#timer);
      if (this.#isDisposed) return;
      if ((await this.#read(force)) || force) this.#changed.fire();
      this.#timer = setTimeout(() => void this.refresh(), POLL_MS);
    });
    return this.#reading;
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#changed.dispose();
  }

  async #read(force: boolean): Promise<boolean> {
    const found = new Map<string, Project>();
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      if (uri.scheme !== "file") continue;
      const folder = await findFolder({ cwd: uri.fsPath, home: homedir() });
      found.set(folder.path, this.projects.find((old) => old.folder.path === folder.path) ?? new Project(folder));
    }
    let hasChanged = found.size !== this.projects.length;
    this.projects = [...found.values()];
    for (const project of this.projects) if (await project.refresh(force)) hasChanged = true;
    return hasChanged;
  }
}
