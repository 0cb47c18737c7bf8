import * as z from "zod";
import type { CatalogueItem } from "../../../transcript/history.ts";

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

/** pi records the skills and tools in system messages, each of which holds only what has changed. */
export function catalogueItem(systemMessage: unknown): CatalogueItem {
  const { sections, toolsAdded, toolsRemoved } = systemSchema.parse(systemMessage);
  const skills = [...(sections.skills ?? "").matchAll(LISTED_SKILL)].map(([, name = "", description = "", path]) => ({
    name: unescapeXml(name),
    description: unescapeXml(description),
    path: path && unescapeXml(path),
  }));
  return {
    kind: "catalogue",
    skills: sections.skills === undefined ? undefined : skills,
    toolsAdded,
    toolsRemoved: toolsRemoved.map(({ name }) => name),
  };
}
