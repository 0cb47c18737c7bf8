import { readFileSync } from "node:fs";
import type { Catalogue, Skill } from "../../advisors/advisor.ts";
import { toolKind } from "../../evidence/vocabulary.ts";
import type { Option } from "../../judge/judge.ts";
import type { Host, SkillInfo, ToolInfo } from "./api.ts";
import { PI_VOCABULARY } from "./vocabulary.ts";

const SKILL_COMMAND = "skill:";
/** Tools that only a script can call. senpi leaves them out of its active list. */
const SCRIPT_ONLY = new Set(["eval", "codemode"]);

function skillAt(name: string, description: string, path: string | undefined): Skill {
  const body = (): string => {
    try {
      return path === undefined ? "" : readFileSync(path, "utf8");
    } catch {
      return "";
    }
  };
  return { name, description, path, body };
}

function optionOf({ name, description = "" }: ToolInfo): Option {
  return { name, description };
}

/** Keeps the earlier list while nothing in it has changed, since the embedded judge indexes each list once. */
function steady<Item extends Option>(before: readonly Item[], now: readonly Item[]): readonly Item[] {
  const isSame = (item: Item, index: number): boolean =>
    item.name === before[index]?.name && item.description === before[index].description;
  return now.length === before.length && now.every(isSame) ? before : now;
}

/** The skills and tools that the agent can use now, as the host reports them. */
export class HostCatalogue {
  readonly #host: Host;
  #skills: readonly Skill[] = [];
  #tools: readonly Option[] = [];

  constructor(host: Host) {
    this.#host = host;
  }

  /** `listed` also says which skills are hidden from the model; omp has only its commands to go by. */
  refreshSkills(listed: readonly SkillInfo[] | undefined): void {
    const skills = listed
      ? listed
          .filter((skill) => !skill.disableModelInvocation)
          .map(({ name, description, filePath }) => skillAt(name, description, filePath))
      : this.#host
          .getCommands()
          .filter(({ source }) => source === "skill")
          .map(({ name, description = "", sourceInfo, path }) =>
            skillAt(name.replace(SKILL_COMMAND, ""), description, sourceInfo?.path ?? path),
          );
    this.#skills = steady(this.#skills, skills);
  }

  current(): Catalogue {
    const active = new Set(this.#host.getActiveTools());
    const hasScripts = [...active].some((name) => toolKind(PI_VOCABULARY, name) === "script");
    const isUsable = ({ name, exposure = "" }: ToolInfo): boolean =>
      active.has(name) || (hasScripts && (SCRIPT_ONLY.has(exposure) || name === "monitor"));
    const all = this.#host.getAllTools();
    this.#tools = steady(this.#tools, all.filter(isUsable).map(optionOf));
    const dormantTools = all.filter((tool) => !isUsable(tool)).map(optionOf);
    return { skills: this.#skills, tools: this.#tools, dormantTools };
  }
}
