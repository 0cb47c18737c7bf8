import { type Command, commandId, HIGHLIGHT_COLOR, PREFIX, STAGE, VIEW } from "../ids.ts";

const COMMANDS: Readonly<Record<Command, { title: string; icon?: string }>> = {
  refresh: { title: "Refresh", icon: "$(refresh)" },
  addFileToContext: { title: "Add to Context" },
  addSelectionToContext: { title: "Add Selection to Context" },
  addSelectionToContextWithCurrent: { title: "Add Selection to Context" },
  removePart: { title: "Remove Part from Context", icon: "$(close)" },
  removeFileContext: { title: "Remove from Context", icon: "$(close)" },
  resetContext: { title: "Reset Context", icon: "$(clear-all)" },
  selectSession: { title: "Select Session", icon: "$(history)" },
  enable: { title: "Turn On for This Project" },
};

const IN_VIEW = `view == ${VIEW}`;
/** The tree's find box is an input, where these keys delete text. */
const TREE_HAS_FOCUS = `focusedView == ${VIEW} && listFocus && !inputFocus`;
const HAS_SESSION = `${STAGE} == session`;
/** In a remote window, a file on disk has the scheme `vscode-remote`. */
const ON_DISK = "resourceScheme =~ /^(file|vscode-remote)$/";
const HAS_SELECTION = `editorHasSelection && ${ON_DISK}`;

const item = (command: Command, when: string, group?: string): object => ({ command: commandId(command), when, group });
const removals = (group: string): object[] => [
  item("removePart", `${IN_VIEW} && viewItem == part`, group),
  item("removeFileContext", `${IN_VIEW} && viewItem =~ /^(file|folder)$/`, group),
];
const welcome = (stage: string, ...lines: string[]): object => ({
  view: VIEW,
  when: `${STAGE} == ${stage}`,
  contents: lines.join("\n"),
});
const toggle = (description: string): object => ({ type: "boolean", default: true, description });

/** The extension's `package.json`, but for the version, which is the plugin's. */
export const MANIFEST = {
  publisher: "omo-jev-plugin",
  name: "context-explorer",
  displayName: "Jev Context Explorer",
  description: "Shows and edits what the model of your coding agent sees.",
  license: "MIT",
  // The first release on Node 20.
  engines: { vscode: "^1.90.0" },
  main: "./extension.cjs",
  extensionKind: ["workspace"],
  activationEvents: ["onStartupFinished"],
  capabilities: {
    virtualWorkspaces: false,
    untrustedWorkspaces: { supported: false, description: "It runs Git, and reads the files that a project pins." },
  },
  contributes: {
    views: { explorer: [{ id: VIEW, name: "Context Explorer", icon: "$(eye)", visibility: "visible" }] },
    viewsWelcome: [
      welcome("noFolder", "Open the folder that your agent works in.", "[Open Folder](command:vscode.openFolder)"),
      welcome(
        "off",
        "To see what your agent's model is sent, run /jev context in the agent, or begin here.",
        `[Turn On for This Project](command:${commandId("enable")})`,
      ),
      welcome(
        "waiting",
        "No session yet. Send your agent a prompt, or run /jev context in it. If it has no /jev, run jev init in a terminal.",
        "Meanwhile, right-click a file and choose Add to Context to pin it for every session.",
      ),
    ],
    commands: Object.entries(COMMANDS).map(([name, looks]) => ({
      command: `${PREFIX}.${name}`,
      category: "Context Explorer",
      ...looks,
    })),
    menus: {
      commandPalette: [
        item("addFileToContext", ON_DISK),
        item("addSelectionToContextWithCurrent", HAS_SELECTION),
        item("addSelectionToContext", "false"),
        item("removePart", "false"),
        item("removeFileContext", "false"),
      ],
      "explorer/context": [item("addFileToContext", ON_DISK, "5_contexty")],
      "editor/title/context": [item("addFileToContext", ON_DISK, "5_contexty")],
      "editor/context": [item("addSelectionToContextWithCurrent", HAS_SELECTION, "5_contexty")],
      "view/title": [
        item("selectSession", `${IN_VIEW} && ${HAS_SESSION}`, "navigation@1"),
        item("resetContext", `${IN_VIEW} && ${HAS_SESSION}`, "navigation@2"),
        item("refresh", IN_VIEW, "navigation@3"),
      ],
      "view/item/context": [...removals("inline"), ...removals("remove")],
    },
    keybindings: [
      { command: commandId("removeFileContext"), key: "delete", when: TREE_HAS_FOCUS },
      // As in the editor's own Explorer: a Mac's keyboard may have no forward delete.
      { command: commandId("removeFileContext"), key: "cmd+backspace", when: `${TREE_HAS_FOCUS} && isMac` },
    ],
    colors: [
      {
        id: HIGHLIGHT_COLOR,
        description: "Background of the lines that are in the agent's context.",
        defaults: { light: "#3ba7ff1f", dark: "#6cbcff1c", highContrast: "#6cbcff33", highContrastLight: "#3ba7ff33" },
      },
    ],
    configuration: {
      title: "Context Explorer",
      properties: {
        [`${PREFIX}.highlight`]: toggle("Highlight the lines that are in the agent's context."),
        [`${PREFIX}.codeLens`]: toggle("Offer to add a selection in a CodeLens above it."),
      },
    },
  },
};
