package rekal.cli.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.cli.InRepository;
import rekal.engine.core.Engine;
import rekal.testkit.Sandbox;
import rekal.testkit.UnreportedWork;

@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PageServerTest extends InRepository {
    private static String request(URI page, String method, String path, String host) throws IOException {
        try (Socket socket = new Socket(page.getHost(), page.getPort())) {
            socket.getOutputStream()
                    .write((method + " " + path + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void onlyTheTokenOnLoopbackReadsAndOnlyWhatGitWouldTrack() throws IOException {
        repository.commitText("README", "A repository in which agents and people work.\n");
        Sandbox.write(repository.folder.resolve(".gitignore"), ".env\n");
        Files.createSymbolicLink(
                repository.folder.resolve("link"), Sandbox.write(repository.folder.resolve(".env"), "hidden words\n"));
        try (Engine engine = Engine.open(repository.environment());
                PageServer server = new PageServer(engine, ZoneOffset.UTC, 0)) {
            URI page = URI.create(server.address());
            String here = page.getAuthority();
            String base = "/" + page.getQuery().substring("token=".length()) + "/";
            assertThat(request(page, "GET", "/?" + page.getQuery(), here))
                    .contains("200 OK", "default-src 'none'", base + "app.js");
            assertThat(request(page, "GET", base + "api/file?id=README", here)).contains("agents and people");
            for (String path : List.of("/", "/?token=0", "/app.js", "/api/files", "/0/api/files")) {
                assertThat(request(page, "GET", path, here)).as(path).startsWith("HTTP/1.1 403");
            }
            assertThat(request(page, "GET", base + "api/files", "localhost.example.com:" + page.getPort()))
                    .startsWith("HTTP/1.1 403");
            assertThat(request(page, "POST", base + "api/files", here)).startsWith("HTTP/1.1 405");
            for (String path : List.of(
                    "api/file?id=.env",
                    "api/file?id=link",
                    "api/file?id=.git/config",
                    "api/why?id=../home/.gitconfig",
                    "api/commit?id=--all",
                    "api/search?role=robot",
                    "../command/version.txt",
                    "PageServer.class")) {
                assertThat(request(page, "GET", base + path, here))
                        .as(path)
                        .startsWith("HTTP/1.1 40")
                        .doesNotContain("hidden words");
            }
            assertThat(repository.rekal("ui", "--port", "" + page.getPort()).err())
                    .contains("Try another --port");
        }
    }

    private static Json ask(PageServer server, String question) {
        URI page = URI.create(server.address());
        String path = "/" + page.getQuery().substring("token=".length()) + "/api/" + question;
        String response = Sandbox.unchecked(() -> request(page, "GET", path, page.getAuthority()));
        return JsonText.parse(response.substring(response.indexOf("\r\n\r\n")).strip());
    }

    @Test
    void commitsThatNoHookReportedAreShownAsTheCommandsShowThem() {
        try (Engine engine = Engine.open(repository.environment());
                PageServer server = new PageServer(engine, ZoneOffset.UTC, 0)) {
            UnreportedWork first = UnreportedWork.commit(repository, "heron");
            Json file = ask(server, "file?id=heron.txt");
            assertThat(file.get("answer").get("titles").texts()).containsExactly(first.title());
            assertThat(file.get("notes").texts()).isEmpty();

            UnreportedWork second = UnreportedWork.commit(repository, "egret");
            assertThat(ask(server, "why?id=egret.txt&line=1").get("answer").toString())
                    .contains(second.reason())
                    .contains(repository
                            .json("why", second.target())
                            .get("reasons")
                            .toString());

            UnreportedWork.commit(repository, "stork");
            assertThat(ask(server, "report").get("answer").get("report").toString())
                    .isEqualTo(repository.json("report").toString());

            Path main = repository.folder;
            repository.git("worktree", "add", "--quiet", "../other");
            repository.folder = main.resolveSibling("other");
            UnreportedWork elsewhere = UnreportedWork.commit(repository, "crane");
            assertThat(ask(server, "commit?id=" + elsewhere.commit()).toString())
                    .contains(elsewhere.session());
        }
    }

    @Test
    void everyViewSaysOnceThatACommitIsNotCapturedYet() {
        UnreportedWork work = UnreportedWork.commit(repository, "heron");
        try (Engine engine = Engine.open(repository.environment());
                PageServer server = new PageServer(engine, ZoneOffset.UTC, 0)) {
            List<String> questions = List.of(
                    "file?id=heron.txt",
                    "why?id=heron.txt&line=1",
                    "report",
                    "timeline",
                    "commit?id=HEAD",
                    "search?q=heron",
                    "digest?about=heron",
                    "session?id=" + work.session());

            UnreportedWork.whileACommitWaits(repository, () -> {
                for (String question : questions) {
                    Json reply = ask(server, question);
                    assertThat(reply.get("notes").texts()).as(question).containsExactly(UnreportedWork.NOTE);
                    assertThat(reply.toString()).as(question).containsOnlyOnce(UnreportedWork.NOTE);
                }
            });

            assertThat(ask(server, "report").get("notes").texts()).isEmpty();
        }
    }
}
