import type { Node } from "jsonc-parser";
import { type Property, propertiesOf } from "../lib/files/jsonc.ts";
import type { RemoteProvider } from "./providers.ts";

const SPAN_MODELS = ["respan/span-01", "respan/span-01-lite"];

interface LegacyLayout {
  selected: RemoteProvider;
  moves: { property: Property; judge: RemoteProvider; name: string }[];
}

/** Where a top-level key from before `provider` existed now lives. */
export function legacyDestination(
  name: string,
  selected: RemoteProvider = "jev_compatible",
): { judge: RemoteProvider; name: string } | undefined {
  if (name === "model" || name === "endpoint") return { judge: selected, name };
  if (name === "apiKey") return { judge: "jev_compatible", name };
  if (name === "openrouterApiKey") return { judge: "respan-ai", name: "apiKey" };
  return undefined;
}

/** Undefined when there is nothing to move, or when `provider` is there too and the user must say which one holds. */
export function legacyLayout(root: Node): LegacyLayout | undefined {
  const properties = propertiesOf(root);
  if (properties.some(({ name }) => name === "provider")) return undefined;
  const usesSpan = properties.some(
    ({ name, value }) => name === "model" && SPAN_MODELS.includes(String(value.value).trim()),
  );
  const selected = usesSpan ? "respan-ai" : "jev_compatible";
  const moves = properties.flatMap((property) => {
    const destination = legacyDestination(property.name, selected);
    return destination ? { property, ...destination } : [];
  });
  return moves.length > 0 ? { selected, moves } : undefined;
}
