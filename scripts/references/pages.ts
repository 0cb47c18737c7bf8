import { exitCodeTable, initFlagTable, sessionCommandTables, terminalCommandTable } from "./commands.ts";
import { settingTable } from "./settings.ts";

export const REFERENCE_PAGES = ["docs/commands.md", "docs/configuration.md"];

const TABLES: Readonly<Record<string, string>> = {
  settings: settingTable(),
  "session commands": sessionCommandTables(),
  "terminal commands": terminalCommandTable(),
  "init flags": initFlagTable(),
  "exit codes": exitCodeTable(),
};

const MARKED = /(<!-- generated: (.+?) -->\n).*?(<!-- end -->)/gs;

/** The page, with what stands between each pair of marks made anew. */
export function withTables(page: string): string {
  return page.replace(MARKED, (_all, start: string, name: string, end: string) => {
    if (!(name in TABLES)) throw new Error(`No table is named "${name}".`);
    return `${start}${TABLES[name]}\n${end}`;
  });
}
