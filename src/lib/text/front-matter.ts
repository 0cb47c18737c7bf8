// A bundle of its own: the YAML parser is an eighth of what a host would otherwise compile at each start.
import yaml from "yaml";

const FRONT_MATTER = /^---[ \t]*\r?\n(.*?)\r?\n---/s;

/** The fields at the top of a Markdown file. Throws if they are not YAML. */
export function frontMatterOf(text: string): unknown {
  return yaml.parse(FRONT_MATTER.exec(text)?.[1] ?? "", { logLevel: "error" });
}
