// Search as you type, in a quick pick.
import { basename } from "node:path";
import { CancellationTokenSource, commands, type QuickPickItem, Uri, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

export const OPEN_CONVERSATION = "rekal.openConversation";
const PAUSE_MILLISECONDS = 150;

/** A result in the JSON of `rekal search`. */
interface Result {
  repository?: string;
  session: { title: string };
  passages: { session_id: string; turn: number; ts: string | null; snippet: string }[];
}

interface Item extends QuickPickItem {
  opens?: [folder: string | undefined, session: string, turn: number];
}

/** VS Code would show "$(name)" as an icon. */
const plain = (text: string) => text.replace(/\s+/g, " ").replaceAll("$(", "\\$(");

function itemsOf({ repository, session, passages }: Result, here: string | undefined): Item[] {
  return passages.slice(0, 1).map((best) => ({
    label: plain(session.title || "Untitled session"),
    description: plain([repository && basename(repository), best.ts?.slice(0, 10)].filter(Boolean).join(" · ")),
    detail: plain(best.snippet),
    alwaysShow: true,
    opens: [repository ? Uri.file(repository).toString() : here, best.session_id, best.turn],
  }));
}

/** A conversation that is open lies in its repository's store, so it is looked up from above that. */
function currentPlace(): string | undefined {
  const file = window.activeTextEditor?.document.uri;
  const place = file?.scheme === "file" ? file : workspace.workspaceFolders?.[0]?.uri;
  return place?.with({ path: place.path.replace(/\/\.git\/.*/, "") }).toString();
}

export function search(client: LanguageClient, all: boolean): void {
  const uri = currentPlace();
  // VS Code has this switch but leaves it out of its types. Without it, titles that match the words would move up.
  const pick = Object.assign(window.createQuickPick<Item>(), { sortByLabel: false });
  pick.placeholder = all ? "Ask in every repository" : "Ask why the code is as it is";
  let asking = new CancellationTokenSource();
  let pause: NodeJS.Timeout | undefined;

  async function ask(): Promise<void> {
    asking = new CancellationTokenSource();
    const { token } = asking;
    const items = await client
      .sendRequest<{ results: Result[] }>("rekal/search", { uri, query: pick.value, all }, token)
      .then(
        ({ results }) => results.flatMap((result) => itemsOf(result, uri)),
        (failure: Error) => [{ label: plain(failure.message), alwaysShow: true }],
      );
    if (token.isCancellationRequested) return;
    pick.items = items.length > 0 ? items : [{ label: "Nothing found", alwaysShow: true }];
    pick.busy = false;
  }

  function giveUp(): void {
    clearTimeout(pause);
    asking.cancel();
  }

  pick.onDidChangeValue(() => {
    giveUp();
    pick.busy = true;
    pause = setTimeout(ask, PAUSE_MILLISECONDS);
  });
  pick.onDidAccept(async () => {
    // The results of the whole text, however fast it was typed.
    const stale = pick.busy;
    if (stale) {
      giveUp();
      await ask();
    }
    const opens = (stale ? pick.items : pick.selectedItems)[0]?.opens;
    if (!opens || pick.busy) return;
    pick.hide();
    await commands.executeCommand(OPEN_CONVERSATION, ...opens);
  });
  pick.onDidHide(() => {
    giveUp();
    pick.dispose();
  });
  pick.busy = true;
  pick.show();
  void ask();
}
