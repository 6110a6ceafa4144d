package rekal.bench.speed;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rekal.bench.corpus.Corpus;
import rekal.bench.corpus.LabelledLine;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.EditorClient;
import rekal.testkit.Sandbox;

/** Times hovers against {@code why}, and {@code blame} against git's, in turns and with a warm worker. */
public record EditorCost(Driver driver, ResultTable report) {
    private static final int LARGE_FILE = 25_000;
    private static final int ROUNDS = 15;

    public void run() {
        List<String> targets =
                LabelledLine.all().stream().map(LabelledLine::target).toList();
        hovers(targets);
        Samples ours = new Samples();
        Samples gits = new Samples();
        List<String> files = targets.stream()
                .map(target -> target.replaceFirst(":\\d+$", ""))
                .distinct()
                .toList();
        // The worker warms up on other files.
        driver.run("git", "ls-files", "*.go")
                .output()
                .lines()
                .filter(file -> !files.contains(file))
                .forEach(file -> driver.rekal("blame", file));
        files.forEach(file -> blame(driver, file, ours, gits));
        report.atMost("`blame` of " + files.size() + " files", ours.median(), "`git blame`", gits.median(), "ms", 3);
        largeFile(files);
    }

    /** Each line is new to the server, and the first of each file has git blame all of it. */
    private void hovers(List<String> targets) {
        Process server = driver.connect("lsp");
        try {
            EditorClient editor = new EditorClient(server.getInputStream(), server.getOutputStream());
            editor.ask("initialize", Map.of("capabilities", Map.of()));
            targets.forEach(target -> driver.rekal("why", target));
            Samples hovers = new Samples();
            Samples whys = new Samples();
            for (String target : targets) {
                Path file = driver.corpus().repository().resolve(target.replaceFirst(":\\d+$", ""));
                editor.open(file, SafeFiles.read(file));
                long start = System.nanoTime();
                editor.ask(
                        "textDocument/hover",
                        EditorClient.at(file, Integer.parseInt(target.replaceFirst(".*:", "")) - 1));
                hovers.add((System.nanoTime() - start) / 1e6);
                whys.add(driver.rekal("why", target).millis());
            }
            report.atMost("a hover", hovers.median(), "`why`", whys.median(), "ms", 1.5);
            report.alone("the language server's memory after them", Driver.megabytes(server.pid(), "VmRSS"), "MB");
        } finally {
            server.destroy();
        }
    }

    private static void blame(Driver in, String file, Samples ours, Samples gits) {
        ours.add(in.rekal("blame", file).millis());
        gits.add(in.run("git", "blame", file).millis());
    }

    /** The real files' lines, which one edit writes and one commit adds. That is the least work for git. */
    private void largeFile(List<String> files) {
        String text = files.stream()
                .flatMap(file -> SafeFiles.read(driver.corpus().repository().resolve(file))
                        .lines())
                .limit(LARGE_FILE)
                .collect(Collectors.joining("\n", "", "\n"));
        Path folder = driver.corpus().folder().resolveSibling("large-file");
        SafeFiles.delete(folder);
        try (Driver large = driver.in(Corpus.withoutCode(folder, _ -> {}))) {
            Path file = Sandbox.write(large.corpus().repository().resolve("large.go"), text);
            ClaudeTranscript session = ClaudeTranscript.launched(
                    large.corpus().home(), large.corpus().repository());
            session.time = Instant.now().minusSeconds(60);
            session.human("Write all of it into one file").edit(file, text);
            large.run("git", "add", ".");
            large.run("git", "commit", "--message", "Add the file");
            large.set("rekal.model", "none");
            large.rekal("init");
            large.warm();
            IntStream.range(0, ROUNDS).forEach(_ -> large.rekal("blame", "large.go"));
            Samples ours = new Samples();
            Samples gits = new Samples();
            IntStream.range(0, ROUNDS).forEach(_ -> blame(large, "large.go", ours, gits));
            report.atMost(
                    "`blame` of " + text.lines().count() + " lines from one edit",
                    ours.median(),
                    "`git blame`",
                    gits.median(),
                    "ms",
                    3);
        }
    }
}
