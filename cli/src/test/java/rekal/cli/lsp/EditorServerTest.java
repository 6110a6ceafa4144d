package rekal.cli.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.cli.client.Commands;
import rekal.testkit.EditorClient;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.UnreportedWork;

/** The language server, spoken to as an editor would. */
@Timeout(180)
class EditorServerTest extends InRepository {
    private static final String RETRY = """
            final class Retry {
                static final int MAX_ATTEMPTS = 12;
                static final Duration MAX_DELAY = Duration.ofMinutes(10);

                static Duration nextDelay(int attempt) {
                    long ceiling = Math.min(MAX_DELAY.toMillis(), 1000L << attempt);
                    return Duration.ofMillis(random.nextLong(ceiling));
                }
            }
            """;
    private static final String CACHE = """
            final class AccountCache {
                static final Duration LIFETIME = Duration.ofSeconds(30);

                static boolean isFresh(Instant loadedAt, Instant now) {
                    return loadedAt.plus(LIFETIME).isAfter(now);
                }
            }
            """;
    private static final String REASON =
            "The LIFETIME of an AccountCache entry is 30 seconds, because a suspension must take effect on every server quickly.";

    private EditorClient editor;
    private CompletableFuture<Boolean> server;
    private Closeable input;
    private Path file;
    private final List<String> run = new CopyOnWriteArrayList<>();

    /** Holds up the commands, for as long as it has no permits. */
    private final Semaphore gate = new Semaphore(1000);

    @BeforeEach
    void explain() {
        file = repository.folder.resolve("Cache.java");
        repository
                .claude()
                .human("Please write the class in Cache.java")
                .edit(file, CACHE)
                .assistant(REASON);
        repository.commitText("Cache.java", CACHE);
        repository.checkpoint();
    }

    @AfterEach
    void hangUp() throws IOException {
        input.close();
        server.join();
    }

    @Test
    void aFileWhoseTextTheEditorLeftOutGetsNoAnswerAndNoError() throws IOException {
        start("utf-16");
        Map<String, String> document = Map.of("uri", file.toUri().toString());

        editor.tell("textDocument/didOpen", Map.of("textDocument", document));
        assertThat(editor.ask("textDocument/hover", EditorClient.at(file, 1))).contains("\"result\":null");

        editor.open(file, CACHE);
        assertThat(editor.ask("textDocument/hover", EditorClient.at(file, 1))).contains("suspension");

        editor.tell("textDocument/didChange", Map.of("textDocument", document, "contentChanges", List.of(Map.of())));
        assertThat(editor.ask("textDocument/hover", EditorClient.at(file, 1))).contains("\"result\":null");
    }

    private Json start(String encoding, Path... more) throws IOException {
        Pipe toServer = Pipe.open();
        Pipe fromServer = Pipe.open();
        input = toServer.sink();
        Workspace workspace =
                new Workspace(new Environment(repository.home, repository.variables), (place, arguments, text) -> {
                    run.add(arguments.getFirst());
                    try {
                        gate.acquire();
                    } catch (InterruptedException _) {
                        run.add("interrupted");
                        return new Commands.Outcome(2, "", "");
                    }
                    Output output = repository.answering(
                            text,
                            Stream.concat(Stream.of("-C", place.folder().toString()), arguments.stream())
                                    .toArray(String[]::new));
                    return new Commands.Outcome(output.exitCode(), output.out(), output.err());
                });
        server = CompletableFuture.supplyAsync(
                () -> EditorServer.serve(
                        "1",
                        workspace,
                        null,
                        Channels.newInputStream(toServer.source()),
                        Channels.newOutputStream(fromServer.sink())),
                Thread.ofPlatform().daemon()::start);
        editor = new EditorClient(
                Channels.newInputStream(fromServer.source()), Channels.newOutputStream(toServer.sink()));
        Json answer = ask(
                "initialize",
                Map.of(
                        "workspaceFolders",
                                Stream.concat(Stream.of(repository.folder), Stream.of(more))
                                        .map(folder ->
                                                Map.of("uri", folder.toUri().toString(), "name", "a"))
                                        .toList(),
                        "initializationOptions", Map.of("commandLinks", true),
                        "capabilities",
                                Map.of(
                                        "general", Map.of("positionEncodings", List.of(encoding)),
                                        "window", Map.of("showDocument", Map.of("support", true)),
                                        "textDocument",
                                                Map.of("hover", Map.of("contentFormat", List.of("markdown"))))));
        editor.tell("initialized", Map.of());
        editor.open(file, Sandbox.read(file));
        return answer.get("capabilities");
    }

    private Json ask(String method, Object parameters) {
        Json answer = JsonText.parse(editor.ask(method, parameters));
        assertThat(answer.get("error").value()).isNull();
        return answer.get("result");
    }

    private String hover(Path in, int line) {
        return ask("textDocument/hover", EditorClient.at(in, line))
                .get("contents")
                .text("value");
    }

    private void replace(int line, int from, int to, String text) {
        editor.tell(
                "textDocument/didChange",
                Map.of(
                        "textDocument", Map.of("uri", file.toUri().toString(), "version", 2),
                        "contentChanges",
                                List.of(Map.of(
                                        "range",
                                        Map.of(
                                                "start",
                                                Map.of("line", line, "character", from),
                                                "end",
                                                Map.of("line", line, "character", to)),
                                        "text",
                                        text))));
    }

    @Test
    void aHoverFollowsItsLineThroughUnsavedEdits() throws IOException {
        start("utf-16");
        assertThat(hover(file, 1))
                .containsSubsequence("> " + REASON, "assistant", "(command:rekal.openConversation?", "Written in");

        replace(0, 0, 0, "// typed by hand\r\n\r\n// and a line that only the editor\rsplits\n");

        assertThat(hover(file, 0)).isEmpty();
        assertThat(hover(file, 1)).isEmpty();
        assertThat(hover(file, 5)).contains(REASON);
        assertThat(hover(file, 99)).isEmpty();
        assertThat(ask("textDocument/codeLens", EditorClient.at(file, 0)).items())
                .map(lens -> lens.get("range").get("start").number("line") + " "
                        + lens.get("command").text("title"))
                .containsExactly("4 Please write the class in Cache.java");
    }

    @ParameterizedTest
    @CsvSource({"utf-8, 6", "utf-16, 3", "utf-32, 2"})
    void charactersAreCountedAsAgreed(String encoding, int length) throws IOException {
        assertThat(start(encoding).text("positionEncoding")).isEqualTo(encoding);
        replace(1, 0, 4, "é😀");
        replace(1, 0, length, "");

        assertThat(hover(file, 1))
                .contains(REASON, "Written in", "`" + repository.git("rev-parse", "--short=7", "HEAD") + "`");
    }

    @Test
    void aLineThatAPersonCommittedWithoutAReasonHasNoHover() throws IOException {
        Path notes = repository.folder.resolve("notes.txt");
        repository.commitText("notes.txt", "The office is closed on Fridays in August.\n");
        start("utf-16");
        editor.open(notes, Sandbox.read(notes));

        assertThat(ask("textDocument/hover", EditorClient.at(notes, 0)).isPresent())
                .isFalse();
    }

    @Test
    void usersTextStaysText() throws IOException {
        String hostile = "<img src=x> ![a](http://127.0.0.1/a.png) [b](command:workbench.action.quit) <command:c>";
        repository
                .claude()
                .human(hostile)
                .edit(repository.folder.resolve("Retry.java"), RETRY)
                .assistant("MAX_ATTEMPTS is 12 because support promises delivery within the hour, as " + hostile
                        + " says.");
        repository.commitText("Retry.java", RETRY);
        repository.checkpoint();
        start("utf-16");
        editor.open(repository.folder.resolve("Retry.java"), RETRY);

        String html = HtmlRenderer.builder()
                .build()
                .render(Parser.builder().build().parse(hover(repository.folder.resolve("Retry.java"), 1)));

        assertThat(html).contains("support promises", "&lt;img src=x&gt;").doesNotContain("<img");
        assertThat(Pattern.compile("href=\"([^\"?]*)").matcher(html).results().map(link -> link.group(1)))
                .containsOnly("command:rekal.openConversation");
    }

    @Test
    void aLensOpensItsConversationAtTheEditAndNoCopyIsLeft() throws IOException {
        start("utf-16");
        Json command = ask("textDocument/codeLens", EditorClient.at(file, 0))
                .items()
                .getFirst()
                .get("command");

        Json place = ask("workspace/executeCommand", command.value());

        Path copy = Path.of(URI.create(place.text("uri")));
        assertThat(Sandbox.read(copy)
                        .lines()
                        .skip(place.get("range").get("start").number("line"))
                        .findFirst()
                        .orElseThrow())
                .startsWith("## [0] human");
        assertThat(Sandbox.read(copy)).contains(REASON);
        assertThat(editor.heard).singleElement().asString().contains("window/showDocument", place.text("uri"));
        repository.answering("suspension must", "forget", "--text", "--yes").succeeded();
        assertThat(copy).doesNotExist();

        ask("workspace/executeCommand", command.value());
        ask("shutdown", Map.of());
        editor.tell("exit", Map.of());
        assertThat(server.join()).isTrue();
        assertThat(copy).doesNotExist();
    }

    @Test
    void aFolderWithoutRekalCostsOneMessageAndNoCommand() throws IOException {
        Path plain = repository.newRepository(repository.root.resolve("plain"));
        Path loose = SafeFiles.createFolder(repository.root.resolve("loose"));
        start("utf-16", plain, loose);

        for (Path other : List.of(
                plain.resolve("a"),
                plain.resolve("b"),
                loose.resolve("a"),
                loose.resolve("b"),
                repository.home.resolve("a"))) {
            editor.open(other, CACHE);
            assertThat(hover(other, 1)).isEmpty();
        }

        assertThat(editor.heard)
                .satisfiesExactly(
                        message -> assertThat(message).contains("showMessage", plain.toString(), "rekal init"),
                        message -> assertThat(message).contains(loose.toString(), "not in a git repository"));
        assertThat(run).isEmpty();
        assertThat(hover(file, 1)).contains(REASON);
    }

    @Test
    void whatIsCancelledIsInterruptedOrNeverRun() throws IOException {
        start("utf-16");
        gate.drainPermits();
        List<Integer> ids = IntStream.range(0, 8)
                .mapToObj(_ -> editor.send("textDocument/hover", EditorClient.at(file, 1)))
                .toList();
        while (gate.getQueueLength() < 3) {
            Thread.yield();
        }

        ids.reversed().forEach(id -> editor.tell("$/cancelRequest", Map.of("id", id)));

        assertThat(ids)
                .map(id -> JsonText.parse(editor.await(id)).get("error").number("code"))
                .containsOnly(-32800L);
        while (run.size() < 6) {
            Thread.yield();
        }
        assertThat(run).containsExactly("why", "why", "why", "interrupted", "interrupted", "interrupted");
    }

    @Test
    void aSearchAndTheGuttersBlocksAreAnswered() throws IOException {
        start("utf-16");

        assertThat(ask("rekal/search", Map.of("uri", file.toUri().toString(), "query", "--suspension"))
                        .get("results")
                        .items())
                .hasSize(1);
        assertThat(ask("rekal/blocks", Map.of("uri", file.toUri().toString())).items())
                .map(block -> block.number("first") + "-" + block.number("last"))
                .containsExactly("0-" + (CACHE.lines().count() - 1));
    }

    private List<String> lenses(Path in) {
        return ask("textDocument/codeLens", EditorClient.at(in, 0)).items().stream()
                .map(lens -> lens.get("command").text("title"))
                .toList();
    }

    @Test
    void commitsThatNoHookReportedAreAnsweredForAndOneThatWaitsIsNamed() throws IOException {
        start("utf-16");
        Path unexplained = repository.folder.resolve("notes.txt");
        repository.commitText("notes.txt", "The office is closed on Fridays in August.\n");
        UnreportedWork work = UnreportedWork.commit(repository, "heron");
        editor.open(work.file(), Sandbox.read(work.file()));

        UnreportedWork.whileACommitWaits(repository, () -> {
            assertThat(hover(work.file(), 0)).contains(work.reason()).containsOnlyOnce("are still waiting");
            assertThat(lenses(work.file())).containsExactly(work.title());
            assertThat(editor.heard).singleElement().asString().contains("logMessage", UnreportedWork.NOTE);
            editor.open(unexplained, Sandbox.read(unexplained));
            assertThat(hover(unexplained, 0)).contains("are still waiting").doesNotContain("does not know");
        });

        assertThat(lenses(work.file())).containsExactly(work.title());
        assertThat(hover(work.file(), 0)).contains(work.reason()).doesNotContain("waiting");
        UnreportedWork second = UnreportedWork.commit(repository, "egret");
        editor.open(second.file(), Sandbox.read(second.file()));
        assertThat(hover(second.file(), 0)).contains(second.reason());
    }

    @Test
    void aCommitRenewsTheLensesOfATextThatHasNotChanged() throws IOException {
        start("utf-16");
        assertThat(lenses(file)).hasSize(1);

        UnreportedWork.commit(repository, "heron");
        lenses(file);

        assertThat(run).containsExactly("blame", "blame");
    }
}
