import { SessionStore } from "../../src/adapters/pi/store.ts";
import { PI_VOCABULARY } from "../../src/adapters/pi/vocabulary.ts";
import { Evidence } from "../../src/evidence/record.ts";
import { Conversation } from "../../src/transcript/conversation.ts";

/** Follows a branch of pi's entries as it grows. `request` is what a host is about to send, saved or not. */
export function conversationReader(place = { cwd: "/project", home: "/home/user" }) {
  let entries = [];
  const store = new SessionStore({}, { sessionManager: { getBranch: () => entries } });
  const record = new Evidence({
    place: { ...place, vocabulary: PI_VOCABULARY },
    checkPatterns: [],
    countsBehavior: false,
  });
  const conversation = new Conversation(record);
  return (branch, request = []) => {
    entries = branch;
    return conversation.update(store.history(request));
  };
}
