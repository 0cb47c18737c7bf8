// What the next prompt will hold, for a process that has only the session's export.
import { NO_HARNESS } from "../../../evidence/vocabulary.ts";
import { Bans } from "../../permissions/bans.ts";
import { Policy } from "../../permissions/policy.ts";
import { pinPart } from "../parts.ts";
import type { PinLimits, PinState } from "../pin-reader.ts";
import { isPin, type Part, type SessionExport, type SessionFacts } from "./parts.ts";
import type { ProjectFiles } from "./project-files.ts";

/** The rules that the exported session is under, with the project's bans as they are now. */
export function limitsOf({ bans, presets, contextWindow }: SessionFacts, project: ProjectFiles): PinLimits {
  const { place } = project.folder;
  const policies = presets.map(({ preset, root }) => new Policy(preset, { ...place, cwd: root }));
  return {
    bans: new Bans([...project.bans.items, ...bans], place, { ...place, vocabulary: NO_HARNESS }),
    mayRead: (path) => policies.every((policy) => policy.mayRead(path)),
    contextWindow,
  };
}

/** The exported results, less those of files that have been banned since, then the pins. */
export function nextParts({ parts }: SessionExport, pins: readonly PinState[], { bans }: PinLimits): Part[] {
  const results = parts.filter((part) => !isPin(part));
  const paths = new Set(results.flatMap(({ path }) => path ?? []));
  const banned = new Set<string | undefined>([...paths].filter((path) => bans.covering(path)));
  // Only the plugin can redact a preview, so the exported one is reused while the pin's lines and size are unchanged.
  const previews = new Map(parts.filter(isPin).map((part) => [sizeKey(part), part.preview]));
  return [
    ...results.map((part): Part => (banned.has(part.path) ? { ...part, standing: "banned" } : part)),
    ...pins.map(pinPart).map((part) => ({ ...part, preview: previews.get(sizeKey(part)) ?? "" })),
  ];
}

function sizeKey({ id, lines, tokens }: Part): string {
  return [id, lines?.from, lines?.to, tokens].join();
}
