import * as z from "zod";
import type { Catalogue, Skill } from "../../../advisors/advisor.ts";

const systemSchema = z.object({
  sections: z.object({ skills: z.string().nullish() }).catch({}),
  toolsAdded: z.array(z.object({ name: z.string(), description: z.string().catch("") })).catch([]),
  toolsRemoved: z.array(z.object({ name: z.string() })).catch([]),
});

const LISTED_SKILL =
  /<name>([^<]*)<\/name>\s*<description>([^<]*)<\/description>(?:\s*<location>([^<]*)<\/location>)?/g;
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

function unescapeXml(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|apos);/g, (entity, name: string) => ENTITIES[name] ?? entity);
}

/** The skills and tools that the agent had. pi records them in system messages; until one comes, a guess stands in. */
export class SavedCatalogue {
  readonly #guess: Catalogue;
  #recorded: Catalogue | undefined;

  constructor(guess: Catalogue) {
    this.#guess = guess;
  }

  get isRecorded(): boolean {
    return this.#recorded !== undefined;
  }

  get current(): Catalogue {
    return this.#recorded ?? this.#guess;
  }

  /** A system message holds only what has changed. */
  update(systemMessage: unknown): void {
    const { sections, toolsAdded, toolsRemoved } = systemSchema.parse(systemMessage);
    const { skills, tools } = this.#recorded ?? { skills: [], tools: [] };
    const replaced = new Set([...toolsRemoved, ...toolsAdded].map(({ name }) => name));
    // An unchanged list stays the same object, since the embedded judge indexes each list once.
    this.#recorded = {
      skills: sections.skills === undefined ? skills : this.#listed(sections.skills ?? ""),
      tools: replaced.size === 0 ? tools : [...tools.filter(({ name }) => !replaced.has(name)), ...toolsAdded],
    };
  }

  #listed(section: string): Skill[] {
    return [...section.matchAll(LISTED_SKILL)].map(([, listedName = "", description = "", location]) => {
      const name = unescapeXml(listedName);
      return {
        name,
        description: unescapeXml(description),
        path: location && unescapeXml(location),
        // Never read from `location`: a session file must not choose which local files reach a judge.
        body: () => this.#guess.skills.find((skill) => skill.name === name)?.body() ?? "",
      };
    });
  }
}
