import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import * as z from "zod";
import { CATEGORIES } from "../../evidence/vocabulary.ts";
import { lineAt, parseJsonc, propertiesOf } from "../../lib/files/jsonc.ts";
import { patternProblem } from "../../lib/paths/rules.ts";
import { describeIssues } from "../../lib/text/schema.ts";

/** Room for some 10,000 rules. */
export const MAX_PRESETS_BYTES = 1024 * 1024;

const path = z
  .string()
  .trim()
  .superRefine((pattern, context) => {
    const problem = patternProblem(pattern);
    if (problem !== undefined) context.addIssue(problem);
    else if (pattern.startsWith("!")) context.addIssue('for an exception, drop the "!" and give the path "read-write"');
  });

// Strict throughout: a misspelt key would lift its rules without a word.
const ruleSchema = z.strictObject({ path, access: z.enum(["denied", "read-only", "read-write"]) });
export const presetSchema = z.strictObject({
  name: z.string().trim().min(1).max(256),
  description: z.string().nullish(),
  defaultPolicy: z.literal("allow-all").optional(),
  folderPermissions: z.array(ruleSchema).default([]),
  toolPermissions: z.array(z.strictObject({ category: z.enum(CATEGORIES), enabled: z.boolean() })).default([]),
});
const fileSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1).optional(),
  activePreset: z.string().trim().nullish(),
  presets: z.array(presetSchema),
});

export type Rule = z.output<typeof ruleSchema>;
export type Preset = z.output<typeof presetSchema>;
export type PresetsFile = z.output<typeof fileSchema>;

/** Throws a message that names the file, the line and what belongs there. */
export function parsePresets(text: string, file: string): PresetsFile {
  const fault = (offset: number | undefined, message: string): Error =>
    new Error(`${file}:${lineAt(text, offset ?? 0)}: ${message.replace(/\.$/, "")}.`);
  const { root, error } = parseJsonc(text);
  if (error) throw fault(error.offset, error.message);
  if (root === undefined) throw fault(0, 'it is empty; write { "version": 1, "presets": [] } or delete it');
  const repeated = repeatedKey(root);
  if (repeated) throw fault(repeated.node.offset, `"${repeated.name}" is given twice; keep one`);

  const { data, error: invalid } = fileSchema.safeParse(getNodeValue(root));
  if (invalid) {
    const [issue] = invalid.issues;
    const place = (issue?.path ?? []).filter((step) => typeof step !== "symbol");
    const key = issue?.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
    const node = findNodeAtLocation(root, [...place, ...key]) ?? findNodeAtLocation(root, place.slice(0, -1));
    throw fault(node?.offset, describeIssues(invalid.issues.slice(0, 1), "the file"));
  }
  const names = new Set<string>();
  for (const [at, { name }] of data.presets.entries()) {
    if (names.has(name))
      throw fault(findNodeAtLocation(root, ["presets", at])?.offset, `two presets are named "${name}"; rename one`);
    names.add(name);
  }
  return data;
}

function repeatedKey(node: Node): { name: string; node: Node } | undefined {
  const seen = new Set<string>();
  for (const property of node.type === "object" ? propertiesOf(node) : []) {
    if (seen.has(property.name)) return property;
    seen.add(property.name);
  }
  return node.children?.map(repeatedKey).find(Boolean);
}
