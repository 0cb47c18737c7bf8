/** Twice what the Agent Skills format allows. Tool descriptions that run longer go on about parameters. */
const MAX_DESCRIPTION_CHARS = 2048;

/** A skill or a tool. */
export interface Entry {
  readonly name: string;
  readonly description: string;
}

export function descriptionOf({ description }: Entry): string {
  return description.slice(0, MAX_DESCRIPTION_CHARS);
}
