// A colour beside each line, for the session that wrote it.
import { Disposable, Range, type TextEditor, Uri, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

const HUES = [170, 307, 85, 222, 0, 137, 275, 45];
const PAUSE_MILLISECONDS = 400;

/** Lines in a row that one session wrote, both ends included. */
interface Block {
  first: number;
  last: number;
  session: string;
}

function markOf(hue: number) {
  const bar = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 32"><rect x="8" width="5" height="32" fill="hsl(${hue},55%,55%)"/></svg>`;
  return window.createTextEditorDecorationType({
    gutterIconPath: Uri.parse(`data:image/svg+xml;base64,${Buffer.from(bar).toString("base64")}`),
    gutterIconSize: "cover",
  });
}

export class Gutter implements Disposable {
  private readonly marks = HUES.map(markOf);
  private readonly owned: Disposable;
  private pause: NodeJS.Timeout | undefined;

  /** `server` gives nothing while the gutter is off. */
  constructor(private readonly server: () => LanguageClient | undefined) {
    this.owned = Disposable.from(
      ...this.marks,
      window.onDidChangeVisibleTextEditors(() => this.refreshSoon()),
      window.onDidChangeWindowState(({ focused }) => focused && this.refreshSoon()),
      workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && this.refreshSoon()),
    );
  }

  refresh(): void {
    for (const editor of window.visibleTextEditors) void this.paint(editor);
  }

  private refreshSoon(): void {
    clearTimeout(this.pause);
    if (this.server()) this.pause = setTimeout(() => this.refresh(), PAUSE_MILLISECONDS);
  }

  private async paint(editor: TextEditor): Promise<void> {
    const { uri, version } = editor.document;
    const blocks = await this.server()
      ?.sendRequest<Block[]>("rekal/blocks", { uri: uri.toString() })
      .catch(() => []);
    if (editor.document.version !== version) return;
    const shown = (this.server() && blocks) || [];
    const sessions = [...new Set(shown.map((block) => block.session))];
    for (const [at, mark] of this.marks.entries()) {
      const own = shown.filter((block) => sessions.indexOf(block.session) % this.marks.length === at);
      editor.setDecorations(
        mark,
        own.map((block) => new Range(block.first, 0, block.last, 0)),
      );
    }
  }

  dispose(): void {
    clearTimeout(this.pause);
    this.owned.dispose();
  }
}
