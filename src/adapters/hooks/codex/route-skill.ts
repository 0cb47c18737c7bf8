/** Codex shows its model only a skill's name and path, so the text must stand alone. */
export const ROUTE_SKILL = `---
name: jev-route
description: Ask Jev which of several tools, skills or subagents fits the next step, when more than one could.
---

# Choosing with Jev

Use the MCP tool \`jev_route\` of the server \`jev\` when two or more capabilities could do the next step and the choice
matters. Skip it when the choice is plain. If the tool is not in your list, search your tools for it.

1. Send the step as \`intent\`, and only the capabilities that you really have. Send no secrets and no whole files.

   \`\`\`json
   {
     "intent": "search the web for documentation",
     "capabilities": [
       { "id": "read", "name": "read_file", "description": "Read a file from disk", "risk": "low" },
       { "id": "web", "name": "web_search", "description": "Search the web for documentation", "risk": "low" }
     ]
   }
   \`\`\`

2. Act on \`status\`:
   - \`selected\`: use the capability whose id is in \`selected\`.
   - \`needs_confirmation\`: ask the user before you use it.
   - Anything else: decide yourself. Do not ask again with the same request.
3. Jev runs nothing and grants nothing. Run the capability yourself, under your usual approvals.
4. Then call \`jev_record_execution\` with the decision's \`correlation_id\`, and a \`status\` of \`completed\`, \`failed\` or
   \`not_started\`.
`;
