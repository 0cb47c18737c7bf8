import { termsOf } from "../../lib/lexical/terms.ts";

/** Short forms that programmers use in every language. Written from general usage. */
const PAIRS = `
  context:ctx configuration:cfg configuration:config configuration:conf message:msg database:db request:req response:res
  response:resp error:err argument:arg parameter:param function:fn function:func string:str buffer:buf directory:dir
  environment:env command:cmd package:pkg source:src destination:dst index:idx length:len number:num object:obj
  attribute:attr authentication:auth authorization:auth application:app transaction:tx transaction:txn connection:conn
  manager:mgr service:svc controller:ctrl format:fmt temporary:tmp template:tmpl template:tpl library:lib utility:util
  initialize:init implementation:impl expression:expr statement:stmt variable:var value:val option:opt address:addr
  button:btn image:img password:pwd header:hdr pointer:ptr reference:ref repository:repo document:doc callback:cb
  filesystem:fs synchronize:sync asynchronous:async allocate:alloc generate:gen execute:exec
  certificate:cert internationalization:i18n localization:l10n kubernetes:k8s websocket:ws`;
/** A question asks where something is `sent`, and the code says `send`. A stemmer knows only the regular verbs. */
const PARTICIPLES = `
  build:built send:sent write:written throw:thrown catch:caught choose:chosen find:found bind:bound keep:kept make:made
  take:taken hide:hidden show:shown draw:drawn freeze:frozen hold:held override:overridden pay:paid break:broken`;

let otherForms: Map<string, string[]> | undefined;

/** The short forms of a term or its long ones, and the other form of an irregular verb. */
export function otherFormsOf(term: string): readonly string[] {
  if (!otherForms) {
    otherForms = new Map();
    for (const pair of (PAIRS + PARTICIPLES).trim().split(/\s+/)) {
      const [long = "", short = ""] = termsOf(pair);
      otherForms.set(long, [...(otherForms.get(long) ?? []), short]);
      otherForms.set(short, [...(otherForms.get(short) ?? []), long]);
    }
  }
  return otherForms.get(term) ?? [];
}
