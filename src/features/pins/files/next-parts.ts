import { NO_HARNESS } from "../../../evidence/vocabulary.ts";
import { Bans } from "../../permissions/bans.ts";
import { pinPart } from "../parts.ts";
import { DENIED, type PinLimits, type PinReader } from "../pin-reader.ts";
import { consentedPins } from "./consent.ts";
import { type Pin, pinId } from "./formats.ts";
import { isPin, type Part, type SessionExport } from "./parts.ts";
import type { PinnedFile } from "./pinned-files.ts";
import type { ProjectFiles } from "./project-files.ts";

/** The project's pins that apply to the exported session: those that it had, and new ones that it may take. */
export async function projectPinsOf({ parts, terms }: SessionExport, project: ProjectFiles): Promise<Pin[]> {
  const had = new Set(parts.filter(isPin).flatMap(({ id }) => [id, id.replace(/\.[^.]*$/, "")]));
  const all = project.allPins;
  const mayTakeMore = terms.isTrusted && all.some((pin) => !had.has(pinId(pin)));
  const taken = new Set(mayTakeMore ? (await consentedPins(project)).map(pinId) : []);
  return all.filter((pin) => had.has(pinId(pin)) || taken.has(pinId(pin)));
}

/** The limits on the exported session's pins. The export holds no preset, so only pins already refused are denied. */
export function limitsOf(
  { parts, terms }: SessionExport,
  { bans: listed, folder: { place } }: ProjectFiles,
): PinLimits {
  const bans = new Bans([...listed.items, ...terms.bans], place, { ...place, vocabulary: NO_HARNESS });
  const denied = new Set(parts.filter((part) => isPin(part) && part.title === DENIED).map(({ path }) => path));
  return {
    contextWindow: terms.contextWindow,
    refusal({ path }) {
      const ban = bans.covering(path);
      if (ban) return `it is banned by ${ban}`;
      return denied.has(path) ? DENIED : undefined;
    },
  };
}

/** The exported results, then the pins as the plugin will read them for its next prompt. */
export async function nextParts(
  exported: SessionExport,
  files: readonly PinnedFile[],
  limits: PinLimits,
  reader: PinReader,
): Promise<Part[]> {
  const pins = (await reader.read(files, limits)).map(pinPart);
  // Only the plugin can redact a preview, so the exported one is reused while the pin's lines and size are unchanged.
  const previews = new Map(exported.parts.filter(isPin).map((part) => [sizeKey(part), part.preview]));
  return [
    ...exported.parts.filter((part) => !isPin(part)),
    ...pins.map((part) => ({ ...part, preview: previews.get(sizeKey(part)) ?? "" })),
  ];
}

function sizeKey({ id, lines, tokens }: Part): string {
  return [id, lines?.from, lines?.to, tokens].join();
}
