import { contentsOf, type ListedSession } from "../../../runtime/saved/format.ts";
import { historyOf } from "../history.ts";
import { type Fields, fieldsOf, numberOf, stringOf } from "../messages.ts";

/** `info` and `messages` are as an export of either version has them. */
export function listed(path: string, info: Fields, messages: () => Promise<Fields[]> | Fields[]): ListedSession {
  return {
    path,
    id: stringOf(info.id),
    cwd: stringOf(info.directory ?? fieldsOf(info.location).directory) || undefined,
    parentId: stringOf(info.parentID) || undefined,
    savedAt: numberOf(fieldsOf(info.time).updated),
    async read() {
      const all = await messages();
      // What the user has undone stays saved until the next prompt.
      const { messageID } = fieldsOf(info.revert);
      const undone = messageID
        ? all.findIndex((message) => (message.id ?? fieldsOf(message.info).id) === messageID)
        : -1;
      return contentsOf(historyOf(undone < 0 ? all : all.slice(0, undone)));
    },
  };
}
