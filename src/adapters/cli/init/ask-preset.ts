import { confirm, multiselect, select, text } from "@clack/prompts";
import { CATEGORIES, type Category } from "../../../evidence/vocabulary.ts";
import { STARTERS } from "../../../features/permissions/starters.ts";
import { findPresetsFile, readPresets } from "../../../features/permissions/store.ts";
import { oneLine } from "../../../lib/text/terminal.ts";
import { pathsProblem, splitPaths } from "../../../setup/init/custom-rules.ts";
import type { CustomRules, Plan } from "../../../setup/init/plan.ts";
import { answer } from "./prompts.ts";

async function pickPreset(cwd: string): Promise<string | null> {
  const file = await readPresets(await findPresetsFile(cwd));
  const own = file?.presets ?? [];
  const active = file?.activePreset || own[0]?.name;
  const offered = [...own, ...STARTERS.filter(({ name }) => !own.some((preset) => preset.name === name))];
  return answer(
    select<string | null>({
      message: "A permission preset for this project?",
      options: [
        { value: null, label: active ? `Keep ${oneLine(active)}` : "None" },
        ...offered
          .filter(({ name }) => name !== active)
          .map(({ name, description }) => ({ value: name, label: oneLine(`${name}: ${description ?? "your own"}`) })),
      ],
    }),
  );
}

async function askPaths(message: string, example: string): Promise<string[]> {
  const placeholder = `such as ${example}; Enter for none`;
  return splitPaths(await answer(text({ message, placeholder, validate: (typed = "") => pathsProblem(typed) })));
}

async function askRules(): Promise<CustomRules | undefined> {
  if (!(await answer(confirm({ message: "Keep the agent from other paths or tools?", initialValue: false }))))
    return undefined;
  const denied = await askPaths("Paths that it may not read or change", "data, *.sqlite");
  const readOnly = await askPaths("Paths that it may only read", "vendor, migrations");
  const options = CATEGORIES.map((value) => ({ value }));
  const toolsOff = await answer(multiselect<Category>({ message: "Tools to turn off", options, required: false }));
  return { denied, readOnly, toolsOff };
}

/** With `--preset`, the custom rules are not asked for either. */
export async function askPreset({ preset, rules }: Plan, cwd: string): Promise<Pick<Plan, "preset" | "rules">> {
  if (preset !== undefined) return { preset, rules };
  return { preset: await pickPreset(cwd), rules: rules ?? (await askRules()) };
}
