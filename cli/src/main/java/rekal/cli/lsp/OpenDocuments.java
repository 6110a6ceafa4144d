package rekal.cli.lsp;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CodeActionTriggerKind;
import org.eclipse.lsp4j.CodeLens;
import org.eclipse.lsp4j.CodeLensParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;

/** Follows the files that the editor has open, and answers for their lines. */
final class OpenDocuments implements TextDocumentService {
    private final Workspace workspace;
    private final Answering answering;
    private final Supplier<Editor> editor;
    private final Map<String, Document> open = new ConcurrentHashMap<>();

    /** By address, the blocks of the text as it is now. The lens, the gutter and the actions share them. */
    private final Map<String, KnownBlocks> known = new ConcurrentHashMap<>();

    /** A capture or a sync may change them while the text and HEAD stay. */
    private static final Duration BLOCKS_KEPT = Duration.ofSeconds(5);

    private record KnownBlocks(String text, long headMoves, List<Block> blocks, long time) {
        boolean isFor(Document document, long currentHeadMoves) {
            return text.equals(document.text())
                    && headMoves == currentHeadMoves
                    && System.nanoTime() - time < BLOCKS_KEPT.toNanos();
        }
    }

    OpenDocuments(Workspace workspace, Answering answering, Supplier<Editor> editor) {
        this.workspace = workspace;
        this.answering = answering;
        this.editor = editor;
    }

    @Override
    public void didOpen(DidOpenTextDocumentParams opened) {
        TextDocumentItem item = opened.getTextDocument();
        if (item.getText() == null) {
            open.remove(item.getUri());
        } else {
            Workspace.pathOf(item.getUri())
                    .ifPresent(file -> open.put(item.getUri(), new Document(file, item.getText())));
        }
    }

    @Override
    public void didChange(DidChangeTextDocumentParams changed) {
        for (TextDocumentContentChangeEvent change : changed.getContentChanges()) {
            String address = changed.getTextDocument().getUri();
            if (change.getText() == null) {
                // Its text is no longer known, and no answer is better than another line's.
                open.remove(address);
            } else {
                open.computeIfPresent(
                        address,
                        (_, document) -> document.changed(change, editor.get().encoding()));
            }
        }
    }

    @Override
    public void didClose(DidCloseTextDocumentParams closed) {
        open.remove(closed.getTextDocument().getUri());
        known.remove(closed.getTextDocument().getUri());
    }

    @Override
    public void didSave(DidSaveTextDocumentParams saved) {}

    @Override
    public CompletableFuture<@Nullable Hover> hover(HoverParams asked) {
        return this.<@Nullable Hover>about(asked.getTextDocument(), null, (document, root) -> {
            OptionalInt number = document.numberOf(asked.getPosition().getLine());
            if (number.isEmpty()) {
                return null;
            }
            // As a range, it cannot be taken for a part of the file's name.
            String target = document.file() + ":" + number.getAsInt() + "-" + number.getAsInt();
            Editor reader = editor.get();
            return new HoverText(root, workspace.zone(), reader.markdown(), reader.followsCommandLinks())
                    .of(workspace.ask(root, document.text(), "why", "--json", "-n", "1", "--contents=-", "--", target))
                    .map(text -> new Hover(
                            new MarkupContent(reader.markdown() ? MarkupKind.MARKDOWN : MarkupKind.PLAINTEXT, text)))
                    .orElse(null);
        });
    }

    @Override
    public CompletableFuture<List<? extends CodeLens>> codeLens(CodeLensParams asked) {
        return about(
                asked.getTextDocument(),
                List.of(),
                (document, root) -> blocksOf(asked.getTextDocument(), document, root).stream()
                        .map(block -> {
                            Position start = new Position(block.first(), 0);
                            return new CodeLens(new Range(start, start), block.opening(block.title(), root), null);
                        })
                        .toList());
    }

    /** For editors without a lens. Those that ask at each move of the cursor get none, or they would show a bulb on every line. */
    @Override
    public CompletableFuture<List<Either<Command, CodeAction>>> codeAction(CodeActionParams asked) {
        if (asked.getContext().getTriggerKind() == CodeActionTriggerKind.Automatic
                || asked.getContext().getOnly() != null) {
            return CompletableFuture.completedFuture(List.of());
        }
        int line = asked.getRange().getStart().getLine();
        return about(
                asked.getTextDocument(),
                List.of(),
                (document, root) -> blocksOf(asked.getTextDocument(), document, root).stream()
                        .filter(block -> block.first() <= line && line <= block.last())
                        .map(block -> Either.<Command, CodeAction>forLeft(
                                block.opening("Open the conversation: " + block.title(), root)))
                        .toList());
    }

    CompletableFuture<List<Block>> blocks(TextDocumentIdentifier asked) {
        return about(asked, List.of(), (document, root) -> blocksOf(asked, document, root));
    }

    private List<Block> blocksOf(TextDocumentIdentifier name, Document document, Path root) {
        KnownBlocks last = known.get(name.getUri());
        long headMoves = workspace.headMoves(root);
        if (last != null && last.isFor(document, headMoves)) {
            return last.blocks();
        }
        Workspace.Answer blame = workspace.ask(
                root,
                document.text(),
                "blame",
                "--json",
                "--contents=-",
                "--",
                document.file().toString());
        List<Block> blocks = Block.allIn(blame.json(), document);
        blame.notes().forEach(this::log);
        if (blame.notes().isEmpty()) {
            known.put(name.getUri(), new KnownBlocks(document.text(), headMoves, blocks, System.nanoTime()));
        }
        return blocks;
    }

    /** Answers for the text as it is at the request. What goes wrong is only logged: a message at each line would be worse than no answer. */
    private <T extends @Nullable Object> CompletableFuture<T> about(
            TextDocumentIdentifier name, T nothing, BiFunction<Document, Path, T> answer) {
        Document document = open.get(name.getUri());
        return answering.start(() -> {
            if (document == null || document.text().isBlank() || !open.containsKey(name.getUri())) {
                return nothing;
            }
            try {
                Optional<Path> root = workspace.rootOf(document.file(), editor.get()::tell);
                return root.isEmpty() || !Files.exists(document.file()) ? nothing : answer.apply(document, root.get());
            } catch (RekalException failure) {
                log(RekalException.reason(failure));
                return nothing;
            }
        });
    }

    private void log(String message) {
        // A cancelled request is interrupted, and an interrupted thread must not write to the editor.
        if (!Thread.currentThread().isInterrupted()) {
            editor.get().log(message);
        }
    }
}
