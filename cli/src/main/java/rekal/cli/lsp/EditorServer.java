package rekal.cli.lsp;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeLensOptions;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DidChangeWorkspaceFoldersParams;
import org.eclipse.lsp4j.ExecuteCommandOptions;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.SetTraceParams;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.TextDocumentSyncOptions;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.WorkspaceFoldersOptions;
import org.eclipse.lsp4j.WorkspaceServerCapabilities;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** The language server's life, its commands, and the two requests that it adds to the protocol. */
public final class EditorServer implements LanguageServer {
    /** The words to search for, in the repository around a file or folder, or in all. */
    public record SearchParams(
            @Nullable String uri, @Nullable String query, boolean all) {}

    private final String version;
    private final Workspace workspace;
    private final Answering answering = new Answering();
    private final OpenDocuments documents;
    private final ConversationFiles conversations;
    private final CompletableFuture<LanguageClient> client = new CompletableFuture<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile @Nullable Editor editor;
    private volatile boolean shutDown;

    private EditorServer(String version, Workspace workspace) {
        this.version = version;
        this.workspace = workspace;
        documents = new OpenDocuments(workspace, answering, this::editor);
        conversations = new ConversationFiles(workspace);
    }

    /**
     * Until the editor says to exit, closes the stream, or its process ends. Returns false if it exits or ends without a shutdown.
     *
     * @param editorProcess its id, if it was given on the command line
     */
    public static boolean serve(
            String version, Workspace workspace, @Nullable Long editorProcess, InputStream in, OutputStream out) {
        EditorServer server = new EditorServer(version, workspace);
        Connection connection = new Connection(server, out);
        server.client.complete(connection.client());
        server.endWith(editorProcess);
        Thread.ofPlatform().daemon().name("listening").start(() -> {
            try {
                connection.listen(in);
                server.ended.complete(true);
            } finally {
                server.ended.complete(false);
            }
        });
        try {
            return server.ended.join();
        } finally {
            server.answering.close();
            server.conversations.deleteAll();
        }
    }

    /** A process that cannot be seen is not taken for dead: the editor may be outside the server's container, or on another machine. */
    private void endWith(@Nullable Number process) {
        Optional.ofNullable(process)
                .map(Number::longValue)
                .filter(id -> id > 0)
                .flatMap(ProcessHandle::of)
                .ifPresent(handle -> {
                    CompletableFuture<Void> _ = handle.onExit().thenRun(this::exit);
                });
    }

    boolean isInitialized() {
        return editor != null;
    }

    boolean isShutDown() {
        return shutDown;
    }

    private Editor editor() {
        Editor known = editor;
        if (known == null) {
            throw new RekalException("the editor has not sent 'initialize'.");
        }
        return known;
    }

    @Override
    @SuppressWarnings("deprecation") // Some editors name only a root.
    public CompletableFuture<InitializeResult> initialize(InitializeParams start) {
        Stream.concat(
                        Stream.ofNullable(start.getRootUri()),
                        Stream.ofNullable(start.getWorkspaceFolders())
                                .flatMap(List::stream)
                                .filter(Objects::nonNull)
                                .map(WorkspaceFolder::getUri))
                .flatMap(address -> Workspace.pathOf(address).stream())
                .forEach(workspace.folders()::add);
        editor = Editor.of(client.join(), start);
        endWith(start.getProcessId());

        TextDocumentSyncOptions sync = new TextDocumentSyncOptions();
        sync.setOpenClose(true);
        sync.setChange(TextDocumentSyncKind.Incremental);
        WorkspaceFoldersOptions folders = new WorkspaceFoldersOptions();
        folders.setSupported(true);
        folders.setChangeNotifications(true);
        ServerCapabilities offered = new ServerCapabilities();
        offered.setPositionEncoding(editor().encoding());
        offered.setTextDocumentSync(sync);
        offered.setHoverProvider(true);
        offered.setCodeLensProvider(new CodeLensOptions(false));
        offered.setCodeActionProvider(true);
        offered.setExecuteCommandProvider(new ExecuteCommandOptions(List.of(ConversationFiles.OPEN)));
        offered.setWorkspace(new WorkspaceServerCapabilities(folders));
        return CompletableFuture.completedFuture(new InitializeResult(offered, new ServerInfo("rekal", version)));
    }

    private Path rootAt(@Nullable String address) {
        Path place = Workspace.pathOf(address)
                .orElseThrow(() -> new RekalException("open a folder or a file of a repository first."));
        return workspace
                .rootOf(place, _ -> {})
                .orElseThrow(() -> new RekalException("rekal is not set up in " + place + ". Run 'rekal init' there."));
    }

    /** Each block of an open file, with its first and last line, for a gutter. */
    @JsonRequest("rekal/blocks")
    public CompletableFuture<List<Block>> blocks(TextDocumentIdentifier document) {
        return documents.blocks(document);
    }

    /** The JSON of {@code rekal search}. */
    @JsonRequest("rekal/search")
    public CompletableFuture<Object> search(SearchParams search) {
        String query = search.query();
        if (query == null) {
            throw invalidParameters("a search needs a query.");
        }
        return answering.start(() -> requireNonNull(workspace
                .ask(
                        search.all() ? workspace.home() : rootAt(search.uri()),
                        "",
                        "search",
                        "--json",
                        "--limit=20",
                        search.all() ? "--all" : "--mode=hybrid",
                        "--",
                        query)
                .json()
                .value()));
    }

    private static ResponseErrorException invalidParameters(String reason) {
        return new ResponseErrorException(new ResponseError(ResponseErrorCode.InvalidParams, reason, null));
    }

    @Override
    public void setTrace(SetTraceParams trace) {}

    @Override
    public TextDocumentService getTextDocumentService() {
        return documents;
    }

    @Override
    public WorkspaceService getWorkspaceService() {
        return new WorkspaceEvents();
    }

    @Override
    public CompletableFuture<@Nullable Object> shutdown() {
        shutDown = true;
        conversations.deleteAll();
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void exit() {
        ended.complete(shutDown);
    }

    private final class WorkspaceEvents implements WorkspaceService {
        /** Takes a folder's address, a session and a turn. Gives the place too, for a client that opens it by itself. */
        @Override
        public CompletableFuture<Object> executeCommand(ExecuteCommandParams command) {
            List<Json> arguments =
                    JsonText.parse(String.valueOf(command.getArguments())).items();
            if (!command.getCommand().equals(ConversationFiles.OPEN) || arguments.size() != 3) {
                throw invalidParameters("the one command is " + ConversationFiles.OPEN
                        + ". It takes a folder's address, a session and a turn.");
            }
            return answering.start(() -> {
                Location place = conversations.write(
                        rootAt(arguments.get(0).text()),
                        arguments.get(1).text(),
                        arguments.get(2).number());
                editor().show(place);
                return place;
            });
        }

        @Override
        public void didChangeWorkspaceFolders(DidChangeWorkspaceFoldersParams change) {
            change.getEvent()
                    .getRemoved()
                    .forEach(folder -> Workspace.pathOf(folder.getUri()).ifPresent(workspace.folders()::remove));
            change.getEvent()
                    .getAdded()
                    .forEach(folder -> Workspace.pathOf(folder.getUri()).ifPresent(workspace.folders()::add));
        }

        @Override
        public void didChangeConfiguration(DidChangeConfigurationParams change) {}

        @Override
        public void didChangeWatchedFiles(DidChangeWatchedFilesParams change) {}
    }
}
