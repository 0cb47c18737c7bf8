import { transcript } from "../../support/requests.ts";

const FINDING = { pattern: "god_object", severity: "Critical", why: "It does everything.", fix: "Split it." };
/** Objects to each numbered request that says GOD. */
export const objectToGods = (request) => {
  const asked = transcript(request)
    .at(-1)
    .split(/Request \d+:/)
    .slice(1);
  return JSON.stringify({
    findings: asked.flatMap((text, index) => (text.includes("GOD") ? { ...FINDING, request: index + 1 } : [])),
  });
};
