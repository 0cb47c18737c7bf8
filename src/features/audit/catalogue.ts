import type { Catalogue } from "../../advisors/advisor.ts";
import type { CatalogueItem } from "../../transcript/history.ts";

/** The skills and tools that the agent had. Until the session says, a guess stands in. */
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

  update({ skills: listed, toolsAdded, toolsRemoved }: CatalogueItem): void {
    const { skills, tools } = this.#recorded ?? { skills: [], tools: [] };
    const replaced = new Set([...toolsRemoved, ...toolsAdded.map(({ name }) => name)]);
    // Never read from the saved path: a session file must not choose which local files reach a judge.
    const bodyOf = (name: string): string => this.#guess.skills.find((skill) => skill.name === name)?.body() ?? "";
    // An unchanged list stays the same object, since the embedded judge indexes each list once.
    this.#recorded = {
      skills: listed?.map((skill) => ({ ...skill, body: () => bodyOf(skill.name) })) ?? skills,
      tools: replaced.size === 0 ? tools : [...tools.filter(({ name }) => !replaced.has(name)), ...toolsAdded],
    };
  }
}
