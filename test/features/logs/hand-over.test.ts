import { expect, test } from "vitest";
import { fake } from "../../support/fake-harness.ts";
import { transcript } from "../../support/requests.ts";

const FAILING = "/jev log echo 'error: hunter22 refused'; exit 4";
const config = { mode: "off", redactValues: ["hunter22"] };

test("a yes hands the failed command and its redacted key lines to the agent", async () => {
  const box = fake({ config, replies: ["Mended."] });
  const session = await box.open();
  session.confirms = true;
  await session.command("/jev log echo fine");
  expect(session.dialogs).toEqual([]);

  await session.command(FAILING);
  await box.model.received(1);
  expect(transcript(box.model.requests[0]).join()).toMatch(/with \/jev log, and it failed.*exit code 4.*REDACTED/s);
  expect(JSON.stringify(box.model.requests)).not.toContain("hunter22");
});

test("after a no, /jev log send hands it over once, unless another command has run since", async () => {
  const box = fake({ config, replies: ["Mended."] });
  const session = await box.open();
  const none = [expect.stringContaining("no failure to hand over")];
  await session.command(FAILING);
  await session.command("/jev log echo fine");
  expect(await session.command("/jev log send")).toEqual(none);

  await session.command(FAILING);
  expect(box.model.requests).toEqual([]);
  await session.prompt("/tls send");
  expect(box.model.requests).toHaveLength(1);
  expect(await session.command("/jev log send")).toEqual(none);
});
