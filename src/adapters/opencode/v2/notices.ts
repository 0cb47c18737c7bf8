/** The server and the terminal are two processes. This names the event by which one passes a `Notice` to the other. */
export const NOTICES = { id: "jev", methods: {}, events: { notice: { schema: { type: "object" } } } };
