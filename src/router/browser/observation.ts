import * as z from "zod";

/** Version 1 fixes these. What lies past one is left out, not refused: a harness cannot choose its page. */
export const LIMITS = { targets: 64, options: 32, tabs: 16 };

const id = z.union([z.string().min(1), z.number()]);
const text = z.string().nullish();
const flag = z.boolean().nullish();
const pixels = z.number().nullish();

const option = z.union([
  z.string(),
  z.object({ id: id.nullish(), value: text, label: text, name: text, text, selected: flag, disabled: flag }),
]);

const target = z.object({
  id,
  role: text,
  name: text,
  href: text,
  visible: flag,
  clickable: flag,
  disabled: flag,
  options: z.array(option).nullish(),
});

export const observationShape = z.object({
  url: text,
  title: text,
  visible_text: text,
  targets: z.array(target).nullish(),
  tabs: z.array(z.object({ id, title: text, url: text, active: flag })).nullish(),
  scroll: z.object({ up: flag, down: flag, position: pixels, max: pixels }).nullish(),
});

export type PageObservation = z.infer<typeof observationShape>;
export type Target = z.infer<typeof target>;
