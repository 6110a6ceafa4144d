package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.Environment;
import rekal.cli.ui.PageServer;
import rekal.engine.core.Engine;

class PageServerTest extends Workshop {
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
        type(".gitignore", ".env\n");
        Files.createSymbolicLink(repository.folder.resolve("link"), type(".env", "hidden words\n"));
        try (Engine engine = Engine.open(new Environment(repository.folder, repository.variables));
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
}
