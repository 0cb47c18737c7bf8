import { configFileIn } from "../../config/global.ts";
import { loginName } from "../../config/login.ts";
import { LOGINS, REMOTE_PROVIDERS, type RemoteProvider, VENDORS } from "../../config/providers.ts";
import { saveInGlobal } from "../../config/save.ts";
import { type Config, isJudging } from "../../config/schema.ts";
import { resolveTarget } from "../../judge/target.ts";
import type { Feature } from "../../runtime/feature.ts";
import { askForLogin } from "../../runtime/login.ts";
import type { Session } from "../../runtime/session.ts";
import { readSettings } from "../../runtime/settings.ts";
import { judgeLine, signedOutLine } from "./status.ts";

type Choice = Pick<Config["provider"], "selected" | "hostLogin">;

const WORDS = [...LOGINS, "local", "key"];
const USAGE = `Use /jev judge and one of: ${WORDS.join(", ")}.`;

/** Throws, before anything is saved, unless the login would be used. */
async function loginChoice({ harness, config }: Session, selected: RemoteProvider): Promise<Choice> {
  const { name, login: hostLogin, endpointVariable } = VENDORS[selected];
  const login = await askForLogin(harness, selected);
  if (!login?.isSignedIn) throw new Error(`The host is not signed in to ${name} itself. Use /login, then try again.`);
  const target = resolveTarget(
    { ...config, provider: { ...config.provider, selected, hostLogin }, login },
    harness.env,
  );
  if (target.kind === "remote" && target.usesLogin) return { selected, hostLogin };
  throw new Error(
    `A login goes only to ${name}, but provider.${selected}.endpoint or ${endpointVariable} names another server. Remove that first.`,
  );
}

async function choiceOf(session: Session, word: string): Promise<Choice> {
  const vendor = REMOTE_PROVIDERS.find((provider) => VENDORS[provider].login === word);
  if (vendor) return loginChoice(session, vendor);
  if (word === "local") return { selected: "local", hostLogin: "none" };
  // The word is not quoted, as it may be a pasted key.
  if (word !== "key") throw new Error(USAGE);
  const { harness, config } = session;
  const candidates = [config.provider.selected, ...REMOTE_PROVIDERS].map(
    (selected): Choice => ({ selected, hostLogin: "none" }),
  );
  const ready = candidates.find(
    (choice) =>
      resolveTarget({ ...config, provider: { ...config.provider, ...choice } }, harness.env).kind === "remote",
  );
  if (ready) return ready;
  throw new Error("You have set no key or server of your own. `jev init`, in a terminal, takes one.");
}

/** The words that would work now, by what the user is shown. */
async function offers(session: Session): Promise<Map<string, string>> {
  const offered = new Map<string, string>();
  for (const word of WORDS) {
    const choice = await choiceOf(session, word).catch(() => undefined);
    if (choice === undefined) continue;
    const { selected, hostLogin } = choice;
    const key = selected === "local" || hostLogin === "none" ? "your own key or server" : loginName(selected);
    const judge = selected === "local" ? undefined : `${session.config.provider[selected].model}, with ${key}`;
    offered.set(`${word}: ${judge ?? "the embedded judge, which sends nothing"}`, word);
  }
  return offered;
}

async function switchTo(session: Session, word: string): Promise<string[]> {
  const { harness, place } = session;
  const { selected, hostLogin } = await choiceOf(session, word);
  await saveInGlobal(place.home, { "provider.selected": selected, "provider.hostLogin": hostLogin });
  const saved = `Saved in ${configFileIn(place.home)}${hostLogin === "none" ? "" : ", without the key"}.`;
  const { config, valid } = await readSettings(harness, { maintain: false });
  if (!valid) return [saved, "It applies once the settings have no fault. Reload to see it."];
  await session.setJudge(config);
  return [
    judgeLine(session),
    saved,
    ...(config.provider.selected === selected ? [] : ["This project's own provider.selected outranks it here."]),
  ];
}

async function chooseJudge(session: Session, word: string): Promise<string[]> {
  const { harness, loaded } = session;
  // The faulty value may be a redaction.
  if (!loaded.valid) throw new Error("The judge stays as it is while Jev is not running. /jev says why.");
  if (!harness.isIdle()) throw new Error("The judge can change once the agent has stopped.");
  if (word !== "") return switchTo(session, word);
  const offered = await offers(session);
  const title = "Which judge? A remote one gets your requests, with known secrets redacted";
  // A menu of one would hide the lines that say how to get another.
  const choose = offered.size > 1 ? harness.ui.choose : undefined;
  const picked = await choose?.(title, [...offered.keys()], new AbortController().signal);
  const pickedWord = offered.get(picked ?? "");
  if (pickedWord !== undefined) return switchTo(session, pickedWord);
  return [
    judgeLine(session),
    ...[...offered.keys()].map((label) => `/jev judge ${label}`),
    "Sign in to OpenRouter or TypeSafe with /login, and that login is offered here.",
  ];
}

export const judgeChoice: Feature<Session, "login"> = {
  needs: ["login"],
  start(session) {
    let warned: string | undefined;
    const warnIfSignedOut = (): void => {
      const line = isJudging(session.config) ? signedOutLine(session) : undefined;
      if (line && line !== warned) session.tell("warning", line);
      warned = line;
    };
    session.on("reset", warnIfSignedOut);
    warnIfSignedOut();
    return session;
  },
  commands: {
    judge: {
      group: "setup",
      takes: `[${WORDS.join("|")}]`,
      about: "choose the judge, such as your OpenRouter login",
      choices: () => WORDS,
      run: chooseJudge,
    },
  },
};
