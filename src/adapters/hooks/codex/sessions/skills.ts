import { join } from "node:path";
import type { Skill } from "../../../../advisors/advisor.ts";
import { typedPath } from "../../../../lib/paths/resolve.ts";
import type { Surroundings } from "../../../../lib/surroundings.ts";
import { skillsIn } from "../../../../runtime/saved/skills.ts";

export function codexHome(around: Surroundings): string {
  return typedPath(around.env.CODEX_HOME || join(around.home, ".codex"), around);
}

/** The project's skills, then the user's. Those of plugins, and Codex's own, are not found. */
export function installedSkills(around: Surroundings): Promise<Skill[]> {
  const { cwd, home } = around;
  const owners = [join(cwd, ".agents"), join(cwd, ".codex"), join(home, ".agents"), codexHome(around)];
  return skillsIn(owners.map((owner) => join(owner, "skills")));
}
