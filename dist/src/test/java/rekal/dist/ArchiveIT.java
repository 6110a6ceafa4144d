package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Installing from the archive, as someone does who has only {@code install.sh} and no Java. */
@Tag("long")
class ArchiveIT {
    private static final String TOOLS =
            "sh git curl tar gzip sha256sum shasum perl mktemp date mkdir rm mv ln cp cat chmod readlink dirname grep tr ps uname env true";

    @TempDir
    Path directory;

    private static Path archive() {
        return Installed.CHECKOUT.resolve("dist/target/rekal-" + System.getProperty("rekal.version") + "-"
                + Platform.current().name() + ".tar.gz");
    }

    private static Output install(Installed sandbox, String... arguments) {
        return sandbox.run(
                sandbox.root,
                Stream.concat(Stream.of("sh", "install.sh", "--no-model"), Stream.of(arguments))
                        .toList());
    }

    /** Serves the archive and its checksum. Below {@code /cut} it hangs up early, and below {@code /wrong} a byte differs. */
    private static HttpServer serve() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                String path = exchange.getRequestURI().getPath();
                boolean checksum = path.endsWith(".sha256");
                byte[] file = Files.readAllBytes(checksum ? Path.of(archive() + ".sha256") : archive());
                if (!checksum && path.startsWith("/wrong")) {
                    file[file.length / 2]++;
                }
                exchange.sendResponseHeaders(200, file.length);
                exchange.getResponseBody()
                        .write(file, 0, !checksum && path.startsWith("/cut") ? file.length / 2 : file.length);
                exchange.getResponseBody().flush();
            }
        });
        server.start();
        return server;
    }

    @Test
    void aServedArchiveInstallsWithoutJavaAndABadOneLeavesItWorking() throws IOException {
        HttpServer server = serve();
        try (Installed sandbox = new Installed(directory, "repo")) {
            Files.copy(Installed.CHECKOUT.resolve("install.sh"), sandbox.root.resolve("install.sh"));
            sandbox.run(
                    "sh",
                    "-c",
                    "mkdir ../tools && for tool in " + TOOLS + "; do ln -s $(which $tool) ../tools; done; :");
            sandbox.variables.put("PATH", sandbox.root.resolve("tools").toString());
            sandbox.variables.put("no_proxy", "127.0.0.1");
            String address = "http://127.0.0.1:" + server.getAddress().getPort();

            assertThat(install(sandbox, address + "/rekal.tar.gz?download=1", "--demo")
                            .succeeded()
                            .out())
                    .contains("Installed", "avoid a fixed");
            Path command = sandbox.home.resolve(".local/bin/rekal");
            Path installed = command.toRealPath();

            assertRefused(install(sandbox, address + "/wrong/rekal.tar.gz"), "does not match its checksum");
            assertRefused(install(sandbox, address + "/cut/rekal.tar.gz"), "cannot get all of");
            assertRefused(install(sandbox, "missing.tar.gz"), "cannot get all of");
            assertRefused(install(sandbox), "name an archive");
            sandbox.run(sandbox.root, List.of("tar", "-czf", "other.tar.gz", "home/.gitconfig"))
                    .succeeded();
            assertRefused(install(sandbox, "other.tar.gz"), "--sha256");
            assertRefused(install(sandbox, "other.tar.gz", "--sha256", "0".repeat(64)), "does not match its checksum");
            assertRefused(install(sandbox, "other.tar.gz", "--sha256", "abc"), "no SHA-256 checksum");
            String sum = sandbox.run(
                            sandbox.root, List.of("sh", "-c", "sha256sum other.tar.gz || shasum -a 256 other.tar.gz"))
                    .out();
            Sandbox.write(
                    sandbox.root.resolve("other.tar.gz.sha256"),
                    ("SHA256 hash:\r\n" + sum.toUpperCase(Locale.ROOT)).getBytes(StandardCharsets.UTF_16));
            assertRefused(install(sandbox, "other.tar.gz"), "not an archive of rekal");

            assertThat(command.toRealPath()).isEqualTo(installed);
            assertThat(sandbox.home.resolve(".local/lib/rekal").toFile().list()).hasSize(1);
            assertThat(sandbox.run(command.toString(), "version").succeeded().out())
                    .startsWith("rekal ");
            sandbox.variables.put("PATH", System.getenv("PATH"));
            sandbox.run("rm", "-r", "../tools");
        } finally {
            server.stop(0);
        }
    }

    private static void assertRefused(Output output, String cause) {
        assertThat(output.err()).contains(cause);
        assertThat(output.exitCode()).isEqualTo(2);
    }

    @Test
    void theFormulaHasEachPlatformsAddressAndChecksum() {
        Sandbox sandbox = new Sandbox(directory, "release");
        String formula = Installed.CHECKOUT.resolve("scripts/formula").toString();
        Map<String, String> sums =
                Map.of("linux-x64", "1".repeat(64), "linux-aarch64", "2".repeat(64), "macos-aarch64", "3".repeat(64));
        sums.forEach((platform, sum) -> Sandbox.write(
                sandbox.folder.resolve("rekal-1.2.3-" + platform + ".tar.gz.sha256"), sum + "  its name\n"));

        String written = sandbox.run(formula, ".", "1.2.3", "https://example.com/rekal")
                .succeeded()
                .out();

        sums.forEach((platform, sum) -> assertThat(written)
                .containsIgnoringWhitespaces("url \"https://example.com/rekal/releases/download/v1.2.3/rekal-1.2.3-"
                        + platform + ".tar.gz\" sha256 \"" + sum));
        assertThat(written).contains("\n  preserve_rpath\n", "rekal demo");
        assertThat(sandbox.run(formula, ".", "1.2.4", "https://example.com/rekal")
                        .exitCode())
                .isEqualTo(2);
    }
}
