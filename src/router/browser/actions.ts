import type { Redact } from "../../lib/redaction/redact.ts";
import { LIMITS, type PageObservation, type Target } from "./observation.ts";

type Operation = "scroll" | "switch_tab" | "click" | "select" | "navigate" | "handoff";

export interface BrowserAction {
  readonly id: string;
  readonly operation: Operation;
  /** An element's id, or a tab's. */
  readonly target_id: string | null;
  readonly option_id: string | null;
  /** The harness must approve it first. */
  readonly consequential: boolean;
  readonly url?: string;
  readonly direction?: "up" | "down";
}

/** An action, with the words by which a judge tells it from the others. */
export interface Offer {
  readonly action: BrowserAction;
  readonly name: string;
  readonly description: string;
}

const CONSEQUENTIAL: ReadonlySet<Operation> = new Set(["click", "select", "navigate"]);
const CLICKABLE_ROLES = new Set(["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option"]);

/** Everything that may be done on the page. Nothing here types, runs a script or leaves http(s). */
export function offersFor(observation: PageObservation, startUrl: string | undefined, redact: Redact): Offer[] {
  const page = webUrl(observation.url);
  const start = page ? undefined : webUrl(startUrl);
  const targets = (observation.targets ?? []).filter(({ visible, disabled }) => visible !== false && !disabled);
  const tabs = (observation.tabs ?? []).filter(({ active }) => !active).slice(0, LIMITS.tabs);
  const offers: Offer[] = [
    ...(start ? [navigation(start, "Start page", null, redact)] : []),
    ...targets
      .map((target) => targetOffers(target, page, redact))
      .filter((offered) => offered.length > 0)
      .slice(0, LIMITS.targets)
      .flat(),
    ...tabs.map(({ id, title, url }) => ({
      action: action("switch_tab", [id], { target_id: String(id) }),
      name: title || `Tab ${id}`,
      description: `Switch to the tab at ${url ?? "an unknown address"}`,
    })),
    ...scrollOffers(observation),
    {
      action: action("handoff", []),
      name: "Handoff",
      description: "Return control: the goal is met, needs typing, or nothing offered helps",
    },
  ];
  // Two elements under one id cannot be told apart by the harness either.
  const counts = new Map<string, number>();
  for (const { action } of offers) counts.set(action.id, (counts.get(action.id) ?? 0) + 1);
  return offers.filter(({ action }) => counts.get(action.id) === 1);
}

function targetOffers(target: Target, page: URL | undefined, redact: Redact): Offer[] {
  const id = String(target.id);
  const name = target.name || id;
  if (target.options?.length) return optionOffers(target, name);
  if (target.href && !target.href.startsWith("#")) {
    const url = webUrl(target.href, page);
    return url && url.href !== page?.href ? [navigation(url, name, id, redact)] : [];
  }
  if (!(target.clickable ?? CLICKABLE_ROLES.has(target.role ?? ""))) return [];
  const description = `Click this ${target.role || "element"}`;
  return [{ action: action("click", [id], { target_id: id }), name, description }];
}

function optionOffers({ id, options }: Target, listName: string): Offer[] {
  return (options ?? []).slice(0, LIMITS.options).flatMap((given) => {
    const option = typeof given === "string" ? { value: given } : given;
    const label = option.label ?? option.name ?? option.text;
    const optionId = String(option.id ?? option.value ?? label ?? "");
    if (optionId === "" || option.selected || option.disabled) return [];
    return {
      action: action("select", [id, optionId], { target_id: String(id), option_id: optionId }),
      name: label || optionId,
      description: `Select as ${listName}`,
    };
  });
}

/** The id goes to the judge and into records, and encoding would hide a secret from the redaction there. */
function navigation(url: URL, name: string, targetId: string | null, redact: Redact): Offer {
  const parts = [encodeURIComponent(redact(url.href)), ...(targetId === null ? [] : [targetId])];
  const navigate = action("navigate", parts, { target_id: targetId, url: url.href });
  return { action: navigate, name, description: `Click the link to open ${url.host}${url.pathname}` };
}

function scrollOffers({ scroll }: PageObservation): Offer[] {
  const position = scroll?.position ?? 0;
  const open = { up: scroll?.up ?? position > 0, down: scroll?.down ?? position < (scroll?.max ?? 0) };
  return (["up", "down"] as const)
    .filter((direction) => open[direction])
    .map((direction) => ({
      action: action("scroll", [direction], { direction }),
      name: `Scroll ${direction}`,
      description: `Scroll to see what is ${direction === "up" ? "above" : "below"}`,
    }));
}

function action(operation: Operation, parts: (string | number)[], details?: Partial<BrowserAction>): BrowserAction {
  const id = ["browser", operation, ...parts].join(":");
  return { id, operation, target_id: null, option_id: null, consequential: CONSEQUENTIAL.has(operation), ...details };
}

function webUrl(address: string | null | undefined, base?: URL): URL | undefined {
  if (!address || !URL.canParse(address, base?.href)) return undefined;
  const url = new URL(address, base);
  return url.protocol === "http:" || url.protocol === "https:" ? url : undefined;
}
