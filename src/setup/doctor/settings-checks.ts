import { access, constants, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { readLayer } from "../../config/layer.ts";
import { describeProblems } from "../../config/problem.ts";
import { routingSchema } from "../../config/routing-file.ts";
import { reviewProject } from "../../features/settings/review-project.ts";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { type Check, fault, ok, warning } from "./check.ts";

const CORRECT = "Correct the place named; jev-plugin.example.jsonc in this package shows every key.";

export const pluginConfig: Check = {
  name: "plugin_config",
  async run(context) {
    const { valid, warnings, files, config } = context.routing.plugin;
    if (!valid) return [fault(warnings.join(" "), CORRECT)];
    // Settings that await consent are reported by the trust check.
    if (warnings.length > 0 && (await reviewProject(context))?.consented !== false)
      return [warning(warnings.join(" "), "Move those settings to ~/.omo/jev-plugin.jsonc.")];
    return files.length > 0
      ? [ok(`${files.join(" and ")}; ${config.enabled ? `mode ${config.mode}` : "disabled"}`)]
      : [];
  },
};

export const routerConfig: Check = {
  name: "config",
  async run({ routing: { files, notices, plugin, settings } }) {
    const layers = await Promise.all(files.map((file) => readLayer(file, "global", routingSchema)));
    const problems = layers.flatMap((layer) => layer?.problems ?? []);
    const aboutVariables = notices.filter((notice) => !plugin.warnings.includes(notice) && /\bJEV_[A-Z]/.test(notice));
    const { supervision, browserFastPath, contextFilter } = settings;
    const state = (isOn: boolean): string => (isOn ? "on" : "off");
    const features = `supervision ${state(supervision)}, browser step ${state(browserFastPath)}, context filter ${contextFilter}`;
    return [
      problems.length > 0
        ? fault(
            describeProblems(problems, "The other settings still apply."),
            "Correct the place named, or start afresh with `jev install --force`.",
          )
        : ok(`${files.join(" and ") || "no .jev/config.json, so the defaults"}; ${features}`),
      ...aboutVariables.map((notice) => warning(notice, "Correct or unset that variable.")),
      ...(settings.enabled
        ? []
        : [warning("the layer is off, so every decision is a fallback", "Unset JEV_LAYER_ENABLED.")]),
    ];
  },
};

export const trust: Check = {
  name: "trust",
  async run(context) {
    const review = await reviewProject(context);
    if (review === undefined || review.lines.length === 0) return [];
    if (review.consented) return [ok(`you have allowed the settings in ${review.file}`)];
    return [
      warning(
        `ignored without your consent, in ${review.file}: ${review.lines.join(", ")}`,
        "Run `jev trust` in a terminal, or /jev trust in a session.",
      ),
    ];
  },
};

/** Rejects unless `path`, or the nearest folder above it that exists, can be written. */
async function assertWritable(path: string, kind: "file" | "folder"): Promise<void> {
  const found = await stat(path).catch(undefinedIfAbsent);
  if (found === undefined) return assertWritable(dirname(path), "folder");
  if (!(kind === "file" ? found.isFile() : found.isDirectory())) throw new Error(`${path} is not a ${kind}`);
  await access(path, constants.W_OK);
}

export const replayCases: Check = {
  name: "replay_cases",
  run: ({ routing: { settings } }) =>
    assertWritable(settings.casesFile, "file").then(
      () => [ok(`recorded in ${settings.casesFile}`)],
      (error: unknown) => [
        fault(
          `cases cannot be recorded: ${errorMessage(error)}`,
          "Make that writable, or name another file in JEV_REPLAY_CASES.",
        ),
      ],
    ),
};
