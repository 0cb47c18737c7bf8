import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isInside, realPath } from "../paths/resolve.ts";

/** Turns Git's paths into those that the session uses, whose working directory may go through a link, and back. */
export class PathMapper {
  readonly #realRoot: string;
  /** The working directory and the folders above it that lie in the work tree, nearest first. */
  readonly #folders: { given: string; prefix: string }[] = [];

  constructor(cwd: string, realRoot: string) {
    this.#realRoot = realRoot;
    for (let given = resolve(cwd); given !== this.#folders.at(-1)?.given; given = dirname(given)) {
      const path = this.#within(realPath(given));
      if (path === undefined) break;
      this.#folders.push({ given, prefix: path && `${path}/` });
    }
  }

  absolute(path: string): string {
    const folder = this.#folders.find(({ prefix }) => `${path}/`.startsWith(prefix));
    return folder ? join(folder.given, path.slice(folder.prefix.length)) : join(this.#realRoot, path);
  }

  /** Undefined outside the work tree. If the file itself is a link, it is not followed. */
  relative(absolute: string): string | undefined {
    return this.#within(join(realPath(dirname(absolute)), basename(absolute)));
  }

  #within(real: string): string | undefined {
    return isInside(this.#realRoot, real) ? relative(this.#realRoot, real).replaceAll(sep, "/") : undefined;
  }
}
