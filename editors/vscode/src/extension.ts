// Starts `rekal lsp`, and adds what the protocol has no place for: search and the gutter.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { ConfigurationTarget, commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { Gutter } from "./gutter.js";
import { OPEN_CONVERSATION, search } from "./search.js";

let client: LanguageClient | undefined;

const settings = () => workspace.getConfiguration("rekal");

/** An editor that was started from the desktop often lacks the shell's PATH. */
function findProgram(): string | undefined {
  const chosen = settings().get("path", "").trim();
  const folders = [...(process.env.PATH ?? "").split(delimiter), join(homedir(), ".local/bin")];
  const candidates = chosen.includes("/")
    ? [chosen.replace(/^~(?=\/)/, homedir())]
    : folders.map((folder) => join(folder, chosen || "rekal"));
  return candidates.find((candidate) => isAbsolute(candidate) && existsSync(candidate));
}

async function start(): Promise<void> {
  await deactivate();
  const program = findProgram();
  if (!program) {
    void window.showErrorMessage("The rekal program was not found. Install it, or name it in the setting rekal.path.");
    return;
  }
  const starting = new LanguageClient(
    "rekal",
    { command: program, args: ["lsp"] },
    {
      documentSelector: [{ scheme: "file" }],
      initializationOptions: { commandLinks: true },
      markdown: { isTrusted: { enabledCommands: [OPEN_CONVERSATION] } },
      middleware: {
        provideCodeLenses: (document, token, next) => (settings().get("codeLens") ? next(document, token) : []),
      },
    },
  );
  await starting.start();
  client = starting;
}

export async function activate(context: ExtensionContext): Promise<void> {
  const gutter = new Gutter(() => (settings().get("gutter") ? client : undefined));
  let started = Promise.resolve();
  // One after the other, or two servers would both register the command.
  const restart = () => {
    started = started.then(start, start).then(() => gutter.refresh());
    return started;
  };
  const searchIn = async (all: boolean) => {
    await (client ? started : restart());
    if (client) search(client, all);
  };
  context.subscriptions.push(
    gutter,
    commands.registerCommand("rekal.search", () => searchIn(false)),
    commands.registerCommand("rekal.searchAll", () => searchIn(true)),
    commands.registerCommand("rekal.restart", restart),
    commands.registerCommand("rekal.toggleGutter", () =>
      settings().update("gutter", !settings().get("gutter"), ConfigurationTarget.Global),
    ),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("rekal.path") || change.affectsConfiguration("rekal.codeLens")) void restart();
      else if (change.affectsConfiguration("rekal.gutter")) gutter.refresh();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}
