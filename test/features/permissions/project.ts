import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inject } from "vitest";
import { PI_VOCABULARY } from "../../../src/adapters/pi/vocabulary.ts";
import { loadConfig } from "../../../src/config/load.ts";
import { parseAction } from "../../../src/evidence/action.ts";
import { Permissions } from "../../../src/features/permissions/permissions.ts";

export const PRESETS = ".contexty/permissions.json";
export const SECRET = "launch-code-4471";
export const FILES = {
  ".git/HEAD": "ref: refs/heads/main\n",
  "private/a": `token ${SECRET}\n`,
  "private/shared/b": "token shared\n",
  "vendor/lib.js": "lib\n",
  "src/a.ts": "token open\n",
  "docs/guide.md": "guide\n",
  "certs/site.pem": `token ${SECRET}\n`,
};

export const preset = (name, paths = {}, off = []) => ({
  name,
  folderPermissions: Object.entries(paths).map(([path, access]) => ({ path, access })),
  toolPermissions: off.map((category) => ({ category, enabled: false })),
});
export const GUARDED = preset("guarded", {
  private: "denied",
  "private/shared": "read-write",
  vendor: "read-only",
  "*.pem": "denied",
  "~/.ssh": "denied",
});

/** A project in which `docs/x` links to `private`. A name that starts with `~/` is in its home. */
export function project(files) {
  const root = mkdtempSync(join(inject("runFolder"), "p"));
  const place = { cwd: join(root, "project"), home: join(root, "home"), vocabulary: PI_VOCABULARY };
  for (const [name, content] of Object.entries({ ...FILES, "~/.ssh/id": SECRET, ...files })) {
    const path = name.startsWith("~/") ? join(place.home, name.slice(2)) : join(place.cwd, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
  symlinkSync("../private", join(place.cwd, "docs/x"));
  return place;
}

export async function load(place, more = {}) {
  const loaded = await loadConfig({ ...place, projectTrusted: true, maintain: false });
  return Permissions.load({ place, loaded, ...more });
}

export function verdict(permissions, tool, input) {
  const call = { id: "1", tool, input };
  return permissions.objection(call, parseAction(call, permissions.place))?.verdict ?? "pass";
}
