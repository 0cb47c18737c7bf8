import { text } from "node:stream/consumers";
import { type Command, InvalidArgumentError, Option } from "commander";
import * as z from "zod";
import { LOGINS, REMOTE_PROVIDERS, VENDORS } from "../../../config/providers.ts";
import { CATEGORIES, type Category } from "../../../evidence/vocabulary.ts";
import { STARTERS } from "../../../features/permissions/starters.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import { pathsProblem, splitPaths } from "../../../setup/init/custom-rules.ts";
import { EDITORS, type Editor } from "../../../setup/init/editors.ts";
import { endpointProblem, keyProblem } from "../../../setup/init/judge.ts";
import type { JudgeChoice, Plan } from "../../../setup/init/plan.ts";
import { valueProblem } from "../../../setup/init/settings.ts";
import { findLogins } from "../../../setup/logins.ts";
import { HOSTS } from "../installers.ts";

export interface InitFlags {
  readonly host?: string[];
  readonly replace?: boolean;
  readonly judge?: JudgeChoice["selected"];
  readonly login?: string;
  readonly endpoint?: string;
  readonly judgeModel?: string;
  readonly keyEnv?: string;
  readonly keyStdin?: boolean;
  readonly verify: boolean;
  readonly preset?: string;
  readonly deny?: string[];
  readonly readOnly?: string[];
  readonly toolsOff?: Category[];
  readonly prune?: boolean;
  readonly prunePermission?: string;
  readonly pruneMaxContext?: string | number;
  readonly shortenResults?: boolean;
  readonly codeSearch?: boolean;
  readonly review?: boolean;
  readonly reviewModel?: string;
  readonly ide?: Editor[];
  readonly mcp?: boolean;
  // Other names for the flags of pruning and the review.
  readonly dcp?: boolean;
  readonly dcpPermission?: string;
  readonly dcpMaxContext?: string | number;
  readonly aasmMode?: string;
  readonly model?: string;
}

function names(flag: string, about: string, known: readonly string[]): Option {
  const choices = `${known.join(", ")} or none`;
  return new Option(`${flag} <names>`, `${about}: ${choices}`).argParser((typed, earlier: string[] = []) => {
    const listed = typed.split(",").map((name) => name.trim());
    if (listed.some((name) => name !== "none" && !known.includes(name)))
      throw new InvalidArgumentError(`Choose from ${choices}, with commas between.`);
    return known.filter((name) => listed.includes(name) || earlier.includes(name));
  });
}

function paths(flag: string, about: string): Option {
  return new Option(`${flag} <paths>`, about).argParser((typed, earlier: string[] = []) => {
    const listed = splitPaths(typed);
    // In `--read-only --prune`, the second flag would be taken for a path.
    const problem =
      listed.length > 0 && !typed.startsWith("--") ? pathsProblem(typed) : "Give paths or globs, with commas between.";
    if (problem !== undefined) throw new InvalidArgumentError(problem);
    return [...earlier, ...listed];
  });
}

function setting(flags: string, about: string, key: string, read = (typed: string): unknown => typed.trim()): Option {
  return new Option(flags, about).argParser((typed) => {
    const problem = valueProblem(key, read(typed));
    if (problem !== undefined) throw new InvalidArgumentError(problem);
    return read(typed);
  });
}

/** `--name`, `--name false` and `--no-name`. */
function toggle(name: string, about: string): Option[] {
  const parse = (typed: string): boolean => {
    const { data } = z.stringbool().safeParse(typed);
    if (data === undefined) throw new InvalidArgumentError("Give true or false, or nothing.");
    return data;
  };
  return [new Option(`--${name} [bool]`, about).argParser(parse), new Option(`--no-${name}`).hideHelp()];
}

/** The options, and hidden copies of them that have `other` in place of `name`. */
function withOtherName(name: string, other: string, options: readonly Option[]): Option[] {
  const copies = options.map(({ flags, long, hidden, parseArg }) => {
    const copy = new Option(flags.replace(name, other), hidden ? "" : `the same as ${long}`).hideHelp();
    return parseArg ? copy.argParser(parseArg) : copy;
  });
  return [...options, ...copies];
}

const tokensOrShare = (typed: string): unknown => (/^\d+$/.test(typed) ? Number(typed) : typed);

/** One for each of the wizard's questions. */
export const answerOptions = (): Option[] => [
  names(
    "--host",
    "register with these hosts (default: all on PATH)",
    HOSTS.map(({ name }) => name),
  ),
  ...toggle("replace", "remove another copy of the plugin from those hosts"),
  new Option("--judge <name>", "the judge; local is the embedded one").choices([
    "local",
    "jev_compatible",
    "respan-ai",
  ]),
  new Option("--login <vendor>", "use your login in OmO, senpi, pi or omp as the judge's key")
    .choices(LOGINS)
    .conflicts(["endpoint", "keyEnv", "keyStdin"]),
  new Option("--endpoint <url>", "a server of your own for that judge"),
  setting("--judge-model <name>", "that judge's model", "provider.jev_compatible.model"),
  new Option("--key-env <name>", "save the key that this variable holds").conflicts("keyStdin"),
  new Option("--key-stdin", "save the key that is piped in"),
  new Option("--no-verify", "save the judge without asking it anything"),
  new Option(
    "--preset <name>",
    `the project's permission preset: ${STARTERS.map((one) => one.name).join(", ")} or none`,
  ),
  paths("--deny", "add paths to the preset that the agent may not read or change"),
  paths("--read-only", "add paths that it may only read"),
  names("--tools-off", "turn these kinds of tool off", CATEGORIES),
  ...withOtherName("prune", "dcp", [
    ...toggle("prune", "prune old tool results"),
    setting(
      "--prune-permission <level>",
      "whether the agent may compress: allow, ask or deny",
      "dcp.compress.permission",
    ),
    setting(
      "--prune-max-context <size>",
      "nudge it to compress past this many tokens, or a share such as 80%",
      "dcp.compress.maxContextLimit",
      tokensOrShare,
    ),
  ]),
  ...toggle("shorten-results", "shorten long shell output to its key lines"),
  ...toggle("code-search", "give the agent the code search tool"),
  ...toggle("review", "review the architecture of each prompt"),
  setting("--aasm-mode <mode>", "active is the same as --review, and passive as --no-review", "aasm.mode").hideHelp(),
  ...withOtherName("review-model", "model", [
    setting("--review-model <provider/id>", "the model that explains a review's finding", "aasm.model"),
  ]),
  names("--ide", "install the Context Explorer in these editors", EDITORS),
  ...toggle("mcp", "write .jev/config.json, the MCP server's settings"),
];

/** No message quotes a value, since a key may have been typed where its variable's name belongs. */
async function judgeOf(flags: InitFlags, around: Surroundings, command: Command): Promise<JudgeChoice | undefined> {
  const refuse = (flag: string, problem: string | undefined): void => {
    if (problem) command.error(`error: ${flag}: ${problem}`, { code: "commander.invalidArgument" });
  };
  const { endpoint, judgeModel: model, keyEnv, keyStdin } = flags;
  const vendor = REMOTE_PROVIDERS.find((provider) => VENDORS[provider].login === flags.login);
  if (vendor) {
    if ((flags.judge ?? vendor) !== vendor) refuse("--login", `${flags.login} goes with --judge ${vendor}`);
    const [login] = await findLogins(vendor, HOSTS, around);
    return { selected: vendor, endpoint: "", model, login };
  }
  const { env } = around;
  const isRemote = [endpoint, model, keyEnv, keyStdin].some((flag) => flag !== undefined);
  if (!isRemote) return flags.judge && { selected: flags.judge };
  // Guessing the vendor could send one vendor's key to another.
  const selected = flags.judge ?? (endpoint ? "jev_compatible" : "local");
  if (selected === "local") refuse("--judge", "a key, endpoint or model needs --judge jev_compatible or respan-ai");
  if (endpoint !== undefined) refuse("--endpoint", endpointProblem(endpoint));
  if (keyEnv !== undefined && !env[keyEnv]) refuse("--key-env", "expected the name of a variable that is set");
  if (keyStdin && process.stdin.isTTY) refuse("--key-stdin", "pipe the key in; a terminal would show it");
  const key = (keyStdin ? await text(process.stdin) : keyEnv && env[keyEnv])?.trim();
  if (key !== undefined) refuse(keyStdin ? "--key-stdin" : "--key-env", keyProblem(key));
  return { selected, endpoint, model, key };
}

/** The answers that the command line gives. A wrong one ends the command before anything has changed. */
export async function planOf(flags: InitFlags, around: Surroundings, command: Command): Promise<Plan> {
  const { deny: denied, readOnly, toolsOff } = flags;
  return {
    hosts: flags.host && HOSTS.filter(({ name }) => flags.host?.includes(name)),
    replace: flags.replace,
    judge: await judgeOf(flags, around, command),
    verify: flags.verify,
    settings: {
      "dcp.enabled": flags.prune ?? flags.dcp,
      "dcp.compress.permission": flags.prunePermission ?? flags.dcpPermission,
      "dcp.compress.maxContextLimit": flags.pruneMaxContext ?? flags.dcpMaxContext,
      "tls.shortenResults": flags.shortenResults,
      experimentalCodeSearch: flags.codeSearch,
      "aasm.mode": flags.review === undefined ? flags.aasmMode : flags.review ? "active" : "passive",
      "aasm.model": flags.reviewModel ?? flags.model,
    },
    preset: flags.preset === "none" ? null : flags.preset,
    rules: (denied ?? readOnly ?? toolsOff) && { denied, readOnly, toolsOff },
    editors: flags.ide,
    mcp: flags.mcp,
  };
}
