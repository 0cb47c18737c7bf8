import { log, type Option, password, select, text } from "@clack/prompts";
import { loginName } from "../../../config/login.ts";
import { REMOTE_PROVIDERS, VENDORS } from "../../../config/providers.ts";
import type { Config } from "../../../config/schema.ts";
import { checkLines } from "../../../features/settings/doctor-report.ts";
import { resolveTarget } from "../../../judge/target.ts";
import type { Env, Surroundings } from "../../../lib/surroundings.ts";
import { oneLine } from "../../../lib/text/terminal.ts";
import { rowsFor } from "../../../setup/doctor/doctor.ts";
import {
  checkJudge,
  describeJudge,
  endpointProblem,
  hasFailed,
  keyProblem,
  withJudge,
} from "../../../setup/init/judge.ts";
import type { JudgeChoice } from "../../../setup/init/plan.ts";
import { findLogins } from "../../../setup/logins.ts";
import { HOSTS } from "../installers.ts";
import { answer } from "./prompts.ts";

async function askServer(config: Config): Promise<JudgeChoice> {
  const saved = config.provider.jev_compatible;
  const endpoint = await answer(
    text({
      message: "The server's URL",
      initialValue: saved.endpoint && !endpointProblem(saved.endpoint) ? saved.endpoint : undefined,
      validate: (url = "") => (url.trim() ? endpointProblem(url.trim()) : "expected a URL"),
    }),
  );
  const model = await answer(text({ message: "Its model", placeholder: oneLine(saved.model) }));
  return { selected: "jev_compatible", endpoint: endpoint.trim(), model: model.trim() || undefined };
}

async function askKey(config: Config, choice: JudgeChoice, env: Env): Promise<JudgeChoice> {
  const target = resolveTarget(withJudge(config, choice), env);
  const isNeeded = target.kind === "local";
  const source = !isNeeded && target.key && (target.keySource === "config" ? "the saved key" : target.keySource);
  const otherwise = isNeeded ? "" : ` (Enter for ${source || "none"})`;
  const key = await answer(
    password({
      message: `API key, to be saved in a file that only you can read${otherwise}`,
      validate: (typed = "") => (typed.trim() || isNeeded ? keyProblem(typed.trim()) : undefined),
    }),
  );
  return { ...choice, key: key?.trim() || undefined };
}

/** An option for each vendor that a host is signed in to. */
async function loginOptions(config: Config, around: Surroundings): Promise<Option<JudgeChoice>[]> {
  const each = REMOTE_PROVIDERS.map(async (selected) => {
    const [login] = await findLogins(selected, HOSTS, around);
    const label = `${oneLine(config.provider[selected].model)}, with ${loginName(selected, login)}`;
    return login.isSignedIn ? [{ value: { selected, endpoint: "", login }, label, hint: "no key to paste" }] : [];
  });
  return (await Promise.all(each)).flat();
}

async function pickJudge(config: Config, around: Surroundings): Promise<JudgeChoice | undefined> {
  const { env } = around;
  const isRemote = resolveTarget(config, env).kind === "remote";
  const found = (provider: keyof typeof VENDORS): string =>
    env[VENDORS[provider].keyVariable] ? `${VENDORS[provider].keyVariable} is set` : "needs a key";
  const picked = await answer(
    select<JudgeChoice | JudgeChoice["selected"] | "keep" | "server">({
      message: "Which judge? A remote one gets your requests, with known secrets redacted",
      options: [
        ...(isRemote ? [{ value: "keep", label: `Keep ${oneLine(describeJudge(config, env))}` } as const] : []),
        { value: "local", label: "Embedded", hint: "no key; sends nothing" },
        ...(await loginOptions(config, around)),
        { value: "jev_compatible", label: "Jev, by TypeSafe", hint: found("jev_compatible") },
        { value: "respan-ai", label: "Span-01 Lite, free on OpenRouter", hint: found("respan-ai") },
        { value: "server", label: "A Jev-compatible server of your own" },
      ],
    }),
  );
  if (picked === "keep") return undefined;
  if (typeof picked === "object") return picked;
  // Saved even where it already answers for want of a key: a key in a later shell must not undo the choice.
  if (picked === "local") return { selected: picked };
  return askKey(config, picked === "server" ? await askServer(config) : { selected: picked, endpoint: "" }, env);
}

/** Asks until a judge has answered, or the user settles without that. Undefined keeps the present one. */
export async function askJudge(
  config: Config,
  verify: boolean,
  around: Surroundings,
): Promise<JudgeChoice | undefined> {
  for (;;) {
    const choice = await pickJudge(config, around);
    if (choice === undefined || choice.selected === "local" || !verify) return choice;
    log.step("Asking the judge a few questions with known answers");
    const results = await checkJudge(config, choice, around.env);
    log.message(rowsFor("judge", results).flatMap((row) => checkLines(row)));
    if (!hasFailed(results)) return choice;
    const next = await answer(
      select({
        message: "That judge did not answer",
        options: [
          { value: "again", label: "Choose again" },
          { value: "save", label: "Save it all the same" },
        ],
      }),
    );
    if (next === "save") return choice;
  }
}
