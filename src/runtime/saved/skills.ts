import { readdir, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import type { Skill } from "../../advisors/advisor.ts";
import { readSmallFile } from "../../lib/files/read.ts";

/** Collections nest skills two or three folders deep. The bound keeps a link to a large tree from being walked. */
const MAX_DEPTH = 5;

const frontMatterSchema = z.object({
  name: z.string().min(1).optional().catch(undefined),
  description: z.string().trim().min(1),
  "disable-model-invocation": z.literal(false).optional(),
});

/** Undefined for a file that a harness would not offer to the model either. */
async function readSkill(path: string): Promise<Skill | undefined> {
  const { frontMatterOf } = await import("../../lib/text/front-matter.ts");
  try {
    const text = (await readSmallFile(path)) ?? "";
    const fields = frontMatterSchema.parse(frontMatterOf(text));
    return { name: fields.name ?? basename(dirname(path)), description: fields.description, path, body: () => text };
  } catch {
    return undefined;
  }
}

async function* skillFiles(folder: string, depth: number, visited: Set<string>): AsyncGenerator<string> {
  const real = await realpath(folder).catch(() => undefined);
  if (real === undefined || visited.has(real) || depth > MAX_DEPTH) return;
  visited.add(real);
  const names = await readdir(folder).catch((): string[] => []);
  if (names.includes("SKILL.md")) return yield join(folder, "SKILL.md");
  for (const name of names.sort()) {
    if (name.startsWith(".") || name === "node_modules") continue;
    if (depth === 0 && name.endsWith(".md")) yield join(folder, name);
    else yield* skillFiles(join(folder, name), depth + 1, visited);
  }
}

/** The skills below these folders. Of two with one name, the earlier wins. */
export async function skillsIn(folders: readonly string[]): Promise<Skill[]> {
  const skills = new Map<string, Skill>();
  const visited = new Set<string>();
  for (const folder of folders) {
    for await (const path of skillFiles(folder, 0, visited)) {
      const skill = await readSkill(path);
      if (skill !== undefined && !skills.has(skill.name)) skills.set(skill.name, skill);
    }
  }
  return [...skills.values()];
}
