package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.IoSteps;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Ledger;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.testkit.ReleasedStore;
import rekal.testkit.Sandbox;

/** What a release has stored opens whole in every later build. */
class ReleasedFormatsTest {
    @TempDir
    Path directory;

    private static TestRepository sampleOfFormat1(Path directory) {
        return ReleasedStore.unpackWithoutTranscripts(new TestRepository(directory, "unused"));
    }

    /** Every row and column that the release printed. A later build may print more columns. */
    private static void assertTablesAsPrinted(TestRepository sample, TestRepository opened) {
        List<Path> printed = Sandbox.filesIn(sample.root.resolve("printed")).stream()
                .filter(file -> file.toString().endsWith(".jsonl"))
                .toList();
        assertThat(printed).hasSizeGreaterThanOrEqualTo(15);
        for (Path file : printed) {
            List<String> rows = Sandbox.read(file).lines().toList();
            String columns = rows.isEmpty()
                    ? "*"
                    : JsonText.parse(rows.getFirst()).fields().keySet().stream()
                            .map(name -> '"' + name + '"')
                            .collect(Collectors.joining(", "));
            String table = file.getFileName().toString().replace(".jsonl", "");
            assertThat(opened.rekal("query", "--json", "SELECT " + columns + " FROM " + table)
                            .succeeded()
                            .out()
                            .lines())
                    .as(table)
                    .containsExactlyInAnyOrderElementsOf(rows);
        }
    }

    @Test
    @Tag("long")
    void theLedgerAndTheExportHaveEveryRow() {
        TestRepository sample = sampleOfFormat1(directory);
        TestRepository restored = TestRepository.prepared(SafeFiles.createFolder(directory.resolve("restored")));
        restored.rekal("import", sample.root.resolve("export.jsonl").toString()).succeeded();

        for (TestRepository opened : List.of(sample, restored)) {
            assertTablesAsPrinted(sample, opened);
            opened.rekal("verify").succeeded();
        }
        assertThat(sample.rekal("why", "Retry.java:2").succeeded().out()).contains("Retry failed deliveries");
    }

    @Test
    @Tag("long")
    void theLedgerAndTheExportOfFormat2HaveEveryRow() {
        TestRepository sample = ReleasedStore.unpack(new TestRepository(directory, "unused"), 2);
        TestRepository restored = TestRepository.prepared(SafeFiles.createFolder(directory.resolve("restored")));
        restored.rekal("import", sample.root.resolve("export.jsonl").toString()).succeeded();

        for (TestRepository opened : List.of(sample, restored)) {
            assertTablesAsPrinted(sample, opened);
            opened.rekal("verify").succeeded();
        }
        assertThat(sample.root.resolve("printed/diagnostics.jsonl")).isNotEmptyFile();
        assertThat(sample.rekal("why", "Retry.java:2").succeeded().out()).contains("give up after twelve attempts");
        assertThat(sample.json("report", "check").number("new_commits")).isZero();
    }

    @Test
    void theProfileIsReadOnAndTheSnapshotThaws() throws IOException {
        TestRepository sample = sampleOfFormat1(directory);
        Path profile = sample.store().resolve("reports/repository/profile.jsonl");
        String before = Sandbox.read(profile);
        Json printed = JsonText.parse(Sandbox.read(sample.root.resolve("printed/report.json")))
                .get("total");
        Json snapshot = JsonText.parse(Sandbox.read(sample.root.resolve("printed/snapshots.json")))
                .get("snapshots")
                .items()
                .getFirst();

        assertThat(sample.json("report", "check").number("new_commits")).isEqualTo(1);
        Json total = sample.json("report").get("total");
        sample.rekal("thaw", snapshot.text("id"), "--yes").succeeded();

        assertThat(total.number("commits")).isEqualTo(printed.number("commits") + 1);
        assertThat(total.number("agent_lines"))
                .isEqualTo(printed.number("agent_lines"))
                .isPositive();
        assertThat(Sandbox.read(profile))
                .startsWith(before)
                .hasLineCount((int) before.lines().count() + 2);
        assertThat(sample.json("freeze", "--list")
                        .get("snapshots")
                        .items()
                        .getLast()
                        .text("message"))
                .isEqualTo("before the rewrite");
        assertThat(sample.folder.resolve("draft.sh")).hasContent("#!/bin/sh\necho draft\n");
        assertThat(Files.getPosixFilePermissions(sample.folder.resolve("draft.sh")))
                .isEqualTo(PosixFilePermissions.fromString("rwxr-x---"));
        assertThat(Files.readSymbolicLink(sample.folder.resolve("link"))).hasToString("Retry.java");
        assertThat(sample.folder.resolve("notes.txt")).doesNotExist();
    }

    /** Ends the work as a kill would: no later step reaches the disk, not even to clean up. */
    private static final class Killed extends Error {}

    @Test
    @Tag("long")
    void aMigrationThatIsKilledAtAnyStepLosesNothing() {
        Set<IoSteps.Step> struck = EnumSet.noneOf(IoSteps.Step.class);
        AtomicInteger left = new AtomicInteger(-1);
        for (int step = 0; left.get() < 0; step++) {
            TestRepository sample = sampleOfFormat1(SafeFiles.createFolder(directory.resolve("step" + step)));
            Store store = new Store(sample.store());
            left.set(step);
            try {
                IoSteps.listening(
                        (kind, path) -> {
                            if (path.startsWith(store.folder()) && left.decrementAndGet() < 0) {
                                struck.add(kind);
                                throw new Killed();
                            }
                        },
                        () -> Ledger.read(store, Ledger::lastBatch));
            } catch (Killed _) {
                assertThat(left.get()).isNegative();
            }

            assertTablesAsPrinted(sample, sample);
            assertThat(sample.rows("SELECT format FROM ledger_info")).containsExactly("3");
            sample.rekal("verify").succeeded();
        }
        assertThat(struck).contains(IoSteps.Step.WRITE, IoSteps.Step.SYNC, IoSteps.Step.RENAME);
    }
}
