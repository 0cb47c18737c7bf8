import { expect, test } from "vitest";
import { place } from "../router/place.ts";
import { readSaved, SAVED_FILES } from "./saved-files.ts";

const ANY_FILE = {
  "a byte-order mark": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "no last line break": (text) => text.trimEnd(),
  "blank lines": (text) => text.replaceAll("\n", "\n\n"),
  "spaces at line ends": (text) => text.replaceAll("\n", " \t\n"),
};
const JSON_FILE = {
  comments: (text) => `// Mine\n${text.replaceAll("\n", " /* a note */\n")}`,
  "trailing commas": (text) => text.replace(/\n *[}\]]/g, ",$&"),
  tabs: (text) => text.replaceAll("  ", "\t"),
  "one line": (text) => JSON.stringify(JSON.parse(text)),
};

test.each(Object.entries(SAVED_FILES))("%s reads the same however an editor saves it", async (name, [text]) => {
  const read = (content) => readSaved(name, place({ [name]: content }));
  const clean = await read(text);
  expect(clean).not.toEqual(await read("{}").catch(String));
  for (const [variant, save] of Object.entries({ ...ANY_FILE, ...(/\.jsonc?$/.test(name) && JSON_FILE) })) {
    expect.soft(await read(save(text)), variant).toEqual(clean);
  }
});
