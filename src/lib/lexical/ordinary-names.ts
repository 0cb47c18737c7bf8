import { termsOf } from "./terms.ts";

/** English words that products, languages and libraries are named after. Written from general usage. */
const ORDINARY_NAMES = `
  access actions amplify amplitude anchor angular apex apple arc atlas atom attic aurora axiom azure babel bamboo base
  basecamp beam bear bedrock blender bolt bootstrap box brave brew bridge bubble buffer bun bundler calendar canvas
  capacitor cargo celery chalk channel chart chat chef chroma chrome circle clerk close cloud coda compass compose
  composer conductor confluence consul contacts convex craft crystal cursor cypress dart dash discord discourse docs
  drift drill drive drizzle drone dynamics echo eclipse edge elastic electron element elm ember envoy excel expo
  express fabric fiber flask flow flutter flux fly forge forms foundry framer fresh front fusion gateway ghost gin
  glacier glide glue granola graphite grid guard gulp harbor harness harvest heap height helm hive honeycomb hue
  iceberg insomnia intercom ionic jasmine jest keynote kit lambda lean lens lever lighthouse lightning linear lit loom
  loops mail make maps material maven medium meet mercury mermaid meteor mint mocha modal monday motion neon nest
  nomad notes notion numbers obsidian office oracle orbit outline outlook packer pages pandas parcel photos pillow
  pinecone pipeline pitch plaid plane playwright pocket poetry polar postman power prettier processing pulse puppet
  pyramid quarto quartz racket radix rails railway rake ramp ray react reason relay reminders remix render replicate
  requests resend rocket rollup ruby ruff rust safari salt scheme segment selenium sentinel sentry serverless sheets
  shell shortcut signal sketch slack slate slides snowflake solid spark sphinx spring square steam storm storybook
  stream stripe stylus swagger sway swift synapse tableau tailwind teams telegram temporal terminal things threads
  tornado tower transformers turbo unity unreal vagrant vapor vault vector vertex warp wave weather whisper windows
  wire wise word workers yarn zed zoom`;

let ordinaryTerms: ReadonlySet<string> | undefined;

/** "Linear" and "Slack" are words too. "Docker" and "Kubernetes" mean the product however they are written. */
export function isAlsoOrdinary(term: string): boolean {
  ordinaryTerms ??= new Set(termsOf(ORDINARY_NAMES));
  return ordinaryTerms.has(term);
}
