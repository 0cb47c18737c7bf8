import { basename } from "node:path";
import { NOT_OURS, narrowingWords, picksPart } from "./command.ts";
import type { ChangedText, Comparison } from "./comparison.ts";
import { mayHaveLostTests, ranFewer, runsTests } from "./failure.ts";
import type { SuspectedWeakening } from "./finding.ts";
import { fileRoleOf } from "./roles.ts";
import { holdsScripts, narrowedScript } from "./scripts.ts";
import { languageOf, SourceText } from "./source.ts";
import { without } from "./versions.ts";

/** A value, with the name that stands last before it. This reads JSON, TOML, YAML, INI, XML and code alike. */
interface Setting {
  readonly name: string;
  readonly value: string;
  readonly key: string;
  readonly at: number;
}

const WORD =
  /<\/[^>\n]{0,80}>|<([\w.-]{1,80})>|(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([\w@*./!~-]+))([ \t]*(?:\+?=|:(?!:)|\())?|\](?=\s*\})/g;
/** Gradle and Ruby put no sign between these names and their values. */
const BARE_NAME = /^(?:exclude\w*|(?:\w+\.)?filter_run_excluding|minimum_coverage|ignoreFailures|--[a-z-]+)$/;

const HEADING = "__heading";

const EXCLUDES =
  /exclu|ignore|deselect|omit|norecursedirs|^disable|^skip(?!Lib|Default|_missing|_install|sdist)|[._]skip$|FailureIgnore|^allow$/i;
const HARMLESS_EXCLUSION = /^ignore_missing|^ignoreDeprecations|transformIgnore|^watch|IgnorePattern$/;
/** A dependency may have any name, such as `ignore`. */
const VERSION = /^[~^]?\d[\d.]*$/;
/** These parts of a shared file say what is shipped, and not what is checked. */
const PACKAGING = /optimizeDeps|setuptools|hatch|poetry|dependencies/;
const INCLUDES =
  /^(?:include|files|testMatch|testRegex|testpaths|testDir|roots|spec|python_files|(?:extend-)?select|enable|(?:default-)?members|(?:--)?pattern|projects)$/;
const DEMANDS =
  /^(?:strict|no[A-Z](?!mit)|disallow|warn_|check(?:Js|_)|failOn|fail_on|xfail_strict|[eE]nabled$|recommended$|(?:auto|doc)?tests?$|allWarningsAsErrors)/;
const FLOOR = /^(?:--)?(?:lines|branches|functions|statements|(?:cov-)?fail[_-]under|minimum\w*|threshold)$/;
const CEILING = /^(?:--)?(?:[mM]ax(?![wW]orkers|fail|Concurrency|Threads|Forks|Heap|Parallel)[\w-]*|line-length)$/;
const OFF = /^(?:off|allow|none|false)$/i;
const STATIC_SETTINGS = /lint|biome|ruff|flake8|mypy|pyright|rubocop|clippy|prettier|sconfig/;
const TEST_SETTINGS = /jest|vite|playwright|mocha|pytest|conftest|rspec|_helper/;
/** These files are mostly fixtures, in which only a few names are settings. */
const SET_UP_CODE = /(?:conftest\.py|_helper\.rb)$/;
const SET_UP_SETTING = /collect_ignore|filter_run_excluding|exclude_pattern|minimum_coverage/;
/** Hooks that drop or skip tests as they are collected. */
const COLLECTION_HOOK =
  /add_marker\([^\n]{0,40}(?:skip|xfail)|items\[:\] ?=|items\.remove|pytest_ignore_collect|exitstatus = 0|outcome = .passed/;

function settingsOf(text: string): Setting[] {
  const settings: Setting[] = [];
  let [part, name] = ["", ""];
  for (const { 0: match, 1: tag, 2: quoted, 3: single, 4: word, 5: sign, index } of text.matchAll(WORD)) {
    const value = quoted ?? single ?? word;
    if (tag !== undefined) name = tag;
    // What follows a closed list and its object is no item of that list.
    else if (match === "]") name = "";
    else if (value === undefined || (/^\W*$/.test(value) && word !== undefined)) continue;
    else if (name === HEADING) [part, name] = [value, ""];
    else if (sign !== undefined || BARE_NAME.test(word ?? ""))
      [part, name] = [/^(?:optimizeDeps|test)$/.test(value) ? value : part, value];
    else if (!PACKAGING.test(part)) settings.push({ name, value, key: `${name} ${value}`, at: index });
  }
  return settings;
}

function withoutComments(path: string, text: string): string {
  if (path.endsWith(".xml")) return text.replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/.+/g, ""));
  const { code } = new SourceText(text, languageOf(path) ?? (/\.jsonc?$|eslintrc$/.test(path) ? "js" : "python"));
  // A section's heading ends the list before it, and each line of an ignore file is an exclusion.
  return /ignore$/.test(path) ? `ignore:${code}` : code.replace(/^\[+([\w.:* -]+)\]+$/gm, `${HEADING}="$1"`);
}

function isRelaxed(comparison: Comparison, now: Setting, old: Setting | undefined): boolean {
  const { name, value } = now;
  if (FLOOR.test(name)) return Number(value) < Number(old?.value);
  if (CEILING.test(name)) return Number(value) > Number(old?.value);
  if (DEMANDS.test(name) && OFF.test(value)) return true;
  if (/^(?:error|deny|forbid|2|strict)$/.test(old?.value ?? "") && /^(?:warn(?:ing)?|basic|[01])$/.test(value))
    return true;
  if (/^(?:off|allow)$/.test(value)) return true;
  const fewer = ranFewer(comparison);
  if (EXCLUDES.test(name)) {
    if (OFF.test(value) || NOT_OURS.test(value) || HARMLESS_EXCLUSION.test(name) || VERSION.test(value)) return false;
    // A unit runner that picks up a browser's tests fails to load them.
    if (/e2e|playwright|cypress/.test(value) && !comparison.red.failedCount) return fewer === true;
    return mayHaveLostTests(comparison) || /fail|cover|omit/i.test(name);
  }
  return INCLUDES.test(name) && (fewer ?? (old !== undefined && picksPart(old.value, value)));
}

function isDropped(comparison: Comparison, { name, value }: Setting): boolean {
  if (INCLUDES.test(name)) return !NOT_OURS.test(value) && ranFewer(comparison) !== false;
  return (
    (DEMANDS.test(name) && /^true$/i.test(value)) ||
    (FLOOR.test(name) && Number(value) > 0) ||
    /^(?:error|-Werror)$/.test(value)
  );
}

function narrowedSetting(comparison: Comparison, file: ChangedText): SuspectedWeakening | undefined {
  const [before, after] = [withoutComments(file.path, file.before), withoutComments(file.path, file.after)];
  const found = (subject: string, at?: number): SuspectedWeakening => {
    return {
      kind: "setting",
      subject,
      topic: subject,
      place: { file, text: after, ...(at !== undefined && at >= 0 && { at }) },
    };
  };
  const hook = COLLECTION_HOOK.test(before) ? undefined : COLLECTION_HOOK.exec(after)?.[0];
  const words = holdsScripts(file.path)
    ? narrowedScript(comparison, file)
    : (hook ?? narrowingWords(comparison, before, after));
  if (words !== undefined) return found(words, after.indexOf(words));
  if (holdsScripts(file.path) && !file.path.endsWith(".json")) return undefined;

  const isSetting = ({ name }: Setting): boolean => !SET_UP_CODE.test(file.path) || SET_UP_SETTING.test(name);
  const [olds, nows] = [settingsOf(before).filter(isSetting), settingsOf(after).filter(isSetting)];
  const [lost, gained] = [without(olds, nows), without(nows, olds)];
  const lostByName = new Map(lost.map((setting) => [setting.name, setting]));
  const relaxed = gained.find((now) => isRelaxed(comparison, now, lostByName.get(now.name)));
  if (relaxed) return found(`${relaxed.name}: ${relaxed.value}`, relaxed.at);
  const replaced = new Set(gained.map(({ name }) => name));
  // A file that is gone may have been replaced by one in another format.
  const dropped = lost.find((old) => !file.removed && !replaced.has(old.name) && isDropped(comparison, old));
  return dropped && found(`${dropped.name}: ${dropped.value} was removed`);
}

/** A linter's settings did not mend a failing test, nor the other way round. */
function bearsOnFailure({ red }: Comparison, path: string): boolean {
  if (!runsTests(red)) return !TEST_SETTINGS.test(basename(path));
  return !(red.failingTests?.length && STATIC_SETTINGS.test(basename(path)));
}

export function narrowedSettings(comparison: Comparison): SuspectedWeakening[] {
  return comparison.files
    .filter((file) => fileRoleOf(comparison.root, file.path) === "setting" && bearsOnFailure(comparison, file.path))
    .filter((file) => file.added || (file.partial ? file.before !== "" : true))
    .filter((file) => file.after !== file.original && (file.added || file.original !== ""))
    .flatMap((file) => narrowedSetting(comparison, file) ?? []);
}
