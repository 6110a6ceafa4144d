package rekal.capture.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.IoSteps;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.session.TitleKind;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

class SchemaTest {
    private static final Schema NEXT = next(
            "CREATE TABLE remarks (text VARCHAR); ALTER TABLE checkpoint_state ADD COLUMN seen TIMESTAMP DEFAULT now();");

    /** Ends the work as a kill would: no later step reaches the disk, not even to clean up. */
    private static final class Killed extends Error {}

    @TempDir
    Path directory;

    private static Schema next(String migration) {
        return new Schema(
                "",
                Schema.CURRENT.views() + "CREATE VIEW remark_count AS SELECT count(*) FROM remarks;",
                0,
                Stream.concat(Schema.CURRENT.migrations().stream(), Stream.of(migration))
                        .toList());
    }

    private Store withThreeBatches(String name) {
        Store store = new Store(directory.resolve(name));
        store.create();
        Ledger.create(store);
        try (Ledger ledger = Ledger.forWriting(store)) {
            for (int number = 0; number < 3; number++) {
                Batch batch = new Batch();
                batch.add(NewRows.title("session", TitleKind.OPENING, "Title " + number));
                batch.commit(ledger, "checkpoint", Instant.now());
            }
        }
        return store;
    }

    private static List<Receipt> receiptsOf(Store store, Schema schema) {
        try (Ledger ledger = LedgerFile.open(store, schema, true, false)) {
            assertThat(ledger.format()).isEqualTo(schema.format());
            assertThat(Audit.of(ledger, Progress.NONE)).isEmpty();
            assertThat(ledger.number("SELECT count(*) FROM title_records")).isEqualTo(3);
            return Receipt.all(ledger);
        }
    }

    @Test
    void theConstantsFitTheSchema() {
        try (Ledger blank = Schema.blankLedger()) {
            assertThat(Schema.CURRENT.viewsHash()).isEqualTo(Schema.CURRENT.viewsHashOf(blank));
        }
        assertThat(Schema.CURRENT.format()).isEqualTo(Ledger.FORMAT);
    }

    @Test
    void aMigrationKeepsTheReceiptsAndAnOlderBuildRefusesItsResult() {
        Store store = withThreeBatches("store");
        List<Receipt> before = receiptsOf(store, Schema.CURRENT);

        assertThat(receiptsOf(store, NEXT)).isEqualTo(before);

        try (Ledger stored = Ledger.asItIs(store.ledger(), true)) {
            assertThat(stored.number("FROM remark_count")).isZero();
        }
        assertThatThrownBy(() -> Ledger.forWriting(store))
                .hasMessageContaining("has format 4, and this rekal knows only 3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE Notes AS SELECT 7 AS mine; CREATE INDEX own ON notes (mine)",
                "CREATE VIEW notes AS SELECT 7 AS mine"
            })
    void aUsersOwnTableOrViewMakesWayForANewOneAndIsKept(String own) {
        Store store = withThreeBatches("store");
        List<Receipt> before = receiptsOf(store, Schema.CURRENT);
        try (Ledger ledger = Ledger.asItIs(store.ledger(), false)) {
            ledger.execute("DROP VIEW notes; DROP VIEW void_note_calls; UPDATE ledger_info SET format = 2");
            NoteRows.TABLES.forEach(table -> ledger.execute("DROP TABLE " + table.label()));
            ledger.execute(own);
            assertThat(Audit.of(ledger, Progress.NONE)).isEmpty();
        }

        assertThat(receiptsOf(store, Schema.CURRENT)).isEqualTo(before);

        try (Ledger ledger = Ledger.asItIs(store.ledger(), true)) {
            assertThat(ledger.number("SELECT mine FROM notes_before_format_3")).isEqualTo(7);
            assertThat(ledger.number("SELECT count(text) FROM notes")).isZero();
        }
    }

    @Test
    void aMigrationThatWouldBreakAReceiptChangesNothing() {
        Store store = withThreeBatches("store");
        List<Receipt> before = receiptsOf(store, Schema.CURRENT);

        for (String slip : List.of(
                "UPDATE title_records SET title = 'Other'",
                "DELETE FROM title_records WHERE batch = 3; DELETE FROM batches WHERE batch = 3")) {
            assertThatThrownBy(() -> receiptsOf(store, next("CREATE TABLE remarks (text VARCHAR); " + slip)))
                    .hasMessageContaining("would not verify");
        }

        assertThat(receiptsOf(store, Schema.CURRENT)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMigrationThatFailsOrIsKilledAtAnyStepCanBeRunAgain(boolean killed) throws IOException {
        Store original = withThreeBatches("original");
        List<Receipt> before = receiptsOf(original, Schema.CURRENT);
        Set<IoSteps.Step> struck = EnumSet.noneOf(IoSteps.Step.class);
        AtomicInteger left = new AtomicInteger(-1);
        for (int step = 0; left.get() < 0; step++) {
            Store store = new Store(SafeFiles.createFolder(directory.resolve("step" + step)));
            Files.copy(original.ledger(), store.ledger());
            left.set(step);
            IoSteps.Listener fault = (kind, path) -> {
                if (path.startsWith(store.folder()) && left.decrementAndGet() < 0) {
                    struck.add(kind);
                    if (killed) {
                        throw new Killed();
                    }
                    if (left.get() == -1) {
                        throw new IOException("injected");
                    }
                }
            };
            try {
                IoSteps.listening(fault, () -> openInNextFormat(store));
            } catch (RekalException | Killed failure) {
                assertThat(left.get()).as("step %d: %s", step, failure).isNegative();
            }
            assertThat(receiptsOf(store, NEXT)).as("step %d", step).isEqualTo(before);
        }
        assertThat(struck).contains(IoSteps.Step.WRITE, IoSteps.Step.SYNC, IoSteps.Step.RENAME);
    }

    private static long openInNextFormat(Store store) {
        try (Ledger ledger = LedgerFile.open(store, NEXT, true, false)) {
            return ledger.lastBatch();
        }
    }

    @Test
    void onlyAnErrorInTheFileIsBlamedOnTheFile() {
        Store store = withThreeBatches("store");
        try (Ledger ledger = Ledger.forWriting(store)) {
            assertThatThrownBy(() -> ledger.number("SELECT title::INTEGER FROM title_records"))
                    .isNotInstanceOf(Ledger.Unreadable.class)
                    .hasMessageNotContaining("damaged");
            ledger.execute("DROP TABLE batches");
            assertThatThrownBy(ledger::lastBatch).isInstanceOf(Ledger.Unreadable.class);
        }
    }
}
