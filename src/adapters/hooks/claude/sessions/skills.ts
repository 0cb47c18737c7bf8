import { join } from "node:path";
import type { Skill } from "../../../../advisors/advisor.ts";
import { typedPath } from "../../../../lib/paths/resolve.ts";
import type { Surroundings } from "../../../../lib/surroundings.ts";
import { skillsIn } from "../../../../runtime/saved/skills.ts";

export function claudeHome(around: Surroundings): string {
  return typedPath(around.env.CLAUDE_CONFIG_DIR || join(around.home, ".claude"), around);
}

/** The user's skills, then the project's, as Claude Code ranks them. Those of plugins are not found. */
export function installedSkills(around: Surroundings): Promise<Skill[]> {
  return skillsIn([claudeHome(around), join(around.cwd, ".claude")].map((owner) => join(owner, "skills")));
}
