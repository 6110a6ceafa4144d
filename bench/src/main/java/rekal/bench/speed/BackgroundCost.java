package rekal.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import rekal.bench.corpus.LabelledLine;
import rekal.bench.corpus.Questions;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** What stays running beside the user's work: the workers of ten repositories, and the servers of agents and editors. */
public record BackgroundCost(Driver first, Path source, ResultTable report) {
    private static final int REPOSITORIES = 10;
    private static final int ROUNDS = 20;
    private static final int SETTLING_MILLIS = 8000;

    public void run() {
        handshakes();
        double one = megabytesInUse(List.of(first));
        List<Driver> all = new ArrayList<>(List.of(first));
        try {
            IntStream.range(1, REPOSITORIES).forEach(number -> all.add(another("several" + number)));
            report.atMost(
                    "background memory, " + REPOSITORIES + " repositories in use",
                    megabytesInUse(all),
                    "one",
                    one,
                    "MB",
                    2.5);
        } finally {
            all.forEach(Driver::close);
        }
    }

    /** It has all the first one's sessions, as if it had once been there. */
    private Driver another(String name) {
        Driver driver = first.in(first.corpus().sibling(name, source));
        driver.set("rekal.paths", first.corpus().repository().toString());
        driver.initWithVectorsOf(first);
        return driver;
    }

    /** Each has had searches, a why and a capture. */
    private static double megabytesInUse(List<Driver> repositories) {
        repositories.forEach(Driver::cool);
        for (Driver driver : repositories) {
            driver.warm();
            Questions.texts().stream().limit(ROUNDS).forEach(question -> driver.rekal("search", "--", question));
            driver.rekal("why", LabelledLine.all().getFirst().target());
            ClaudeTranscript session = ClaudeTranscript.launched(
                    driver.corpus().home(), driver.corpus().repository());
            new Trials(driver).appendCommitFind(session);
            SafeFiles.delete(session.file);
        }
        Driver.pause(SETTLING_MILLIS);
        return repositories.stream()
                .map(driver -> driver.status().number("worker_pid"))
                .distinct()
                .mapToDouble(pid -> Driver.megabytes(pid, "VmRSS"))
                .sum();
    }

    private void handshakes() {
        String initialize = """
                {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}""";
        handshake("mcp", "an MCP server", initialize + "\n");
        handshake("lsp", "a language server", "Content-Length: " + initialize.length() + "\r\n\r\n" + initialize);
    }

    private void handshake(String command, String name, String greeting) {
        Samples answers = new Samples();
        Samples memory = new Samples();
        Samples versions = new Samples();
        for (int round = 0; round < ROUNDS; round++) {
            versions.add(first.rekal("version").millis());
            long start = System.nanoTime();
            Process server = first.connect(command);
            Sandbox.unchecked(() -> {
                server.getOutputStream().write(greeting.getBytes(UTF_8));
                server.getOutputStream().flush();
                return server.inputReader().readLine();
            });
            answers.add((System.nanoTime() - start) / 1e6);
            memory.add(Driver.megabytes(server.pid(), "VmRSS"));
            server.destroy();
            Sandbox.unchecked(server::waitFor);
        }
        report.atMost(name + "'s handshake", answers.median(), "`rekal version`", versions.median(), "ms", 1.5);
        report.limit("its memory", memory.median(), "MB", 60);
    }
}
