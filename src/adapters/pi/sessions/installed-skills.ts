import { join } from "node:path";
import type { Skill } from "../../../advisors/advisor.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import { skillsIn } from "../../../runtime/saved/skills.ts";
import { agentDirs, HOST_NAMES } from "./find.ts";

/** The skills in the hosts' usual folders. Of two with one name, the project's wins. */
export function installedSkills(around: Surroundings): Promise<Skill[]> {
  const owners = [
    ...[...HOST_NAMES, "agents"].map((name) => join(around.cwd, `.${name}`)),
    ...agentDirs(around),
    join(around.home, ".agents"),
  ];
  return skillsIn(owners.map((owner) => join(owner, "skills")));
}
