import { existsSync } from "node:fs";
import { projectPermissions } from "../../features/permissions/project.ts";
import { rootOf } from "../../features/permissions/store.ts";
import { resolvePath } from "../../lib/paths/resolve.ts";
import { splitGlob } from "../../lib/paths/rules.ts";
import { type Check, fault, ok, warning } from "./check.ts";

export const presets: Check = {
  name: "presets",
  async run({ cwd, home, routing }) {
    const { problem, active, file } = await projectPermissions(cwd, routing.plugin, home);
    if (problem !== undefined)
      return [fault(problem, "Correct the place named. Until then the agent can run no tool.")];
    if (active === undefined) return [];
    // A rule for a misspelt path protects nothing. A path outside the project need not exist.
    const missing = active.preset.folderPermissions
      .filter(({ path, access }) => access !== "read-write" && !/^[~/]/.test(path) && !splitGlob(path).glob)
      .flatMap(({ path }) => (existsSync(resolvePath(path, { cwd: rootOf(file), home })) ? [] : path));
    const detail = `${active.preset.name} in ${file}, chosen by ${active.by}`;
    if (missing.length === 0) return [ok(detail)];
    return [
      warning(
        `${detail}; there is no ${missing.slice(0, 5).join(" or ")}`,
        "Check the spelling; paths start at the project's root.",
      ),
    ];
  },
};
