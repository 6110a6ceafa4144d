package rekal.engine.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import rekal.capture.Progress;
import rekal.capture.ingest.CaptureReport;
import rekal.capture.ledger.LedgerCounts;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.InEngineRepository;
import rekal.engine.importer.Importer;
import rekal.index.lucene.IndexFolder;
import rekal.testkit.UnreportedWork;

@Timeout(value = 3, unit = TimeUnit.MINUTES)
class ReadViewTest extends InEngineRepository {
    private final List<String> heard = new ArrayList<>();
    private Engine engine;

    @BeforeEach
    void open() {
        engine = Engine.open(repository.environment());
    }

    @AfterEach
    void close() {
        engine.close();
    }

    private ReadView view() {
        return engine.read(Progress.NONE, heard::add);
    }

    private static long inLedger(ReadView view) {
        return view.ledger(ledger -> new LedgerCounts(ledger).sessions());
    }

    private static int inIndex(ReadView view) {
        return view.index((snapshot, _) -> snapshot.families().size());
    }

    private void importASession() {
        new Importer(engine.repository(), UTF_8, _ -> {})
                .run(new ByteArrayInputStream("User: Is it a heron?\nAssistant: It is.\n".getBytes(UTF_8)));
    }

    @Test
    void whicheverPartIsReadFirstHasTheCommitJustMade() {
        UnreportedWork.commit(repository, "heron");
        assertThat(inLedger(view())).isEqualTo(1);

        UnreportedWork.commit(repository, "egret");
        assertThat(inIndex(view())).isEqualTo(2);

        String stork = UnreportedWork.commit(repository, "stork").commit();
        assertThat(view().allLinks().links().commits()).containsKey(stork);

        String crane = UnreportedWork.commit(repository, "crane").commit();
        assertThat(view().linksOf(List::of).links().commits()).containsKey(crane);

        String ibis = UnreportedWork.commit(repository, "ibis").commit();
        assertThat(view().linksIfReady().links().commits()).containsKey(ibis);
        assertThat(heard).isEmpty();
    }

    @Test
    void aCommitThatCannotBeCapturedInTimeIsNotedOnce() {
        UnreportedWork.commit(repository, "heron");
        repository.git("config", "rekal.wait", "0");
        try (FileMutex.Held _ = engine.store().lock(Store.Lock.LEDGER).exclusive()) {
            ReadView view = view();
            assertThat(inIndex(view)).isZero();
            assertThat(view.allLinks().links().commits()).isEmpty();
            assertThat(view.lacksCommits()).isTrue();
            assertThat(view.notes()).containsExactly(UnreportedWork.NOTE).isEqualTo(heard);
        }
        repository.git("config", "--unset", "rekal.wait");

        ReadView next = view();
        assertThat(inIndex(next)).isEqualTo(1);
        assertThat(next.lacksCommits()).isFalse();
    }

    @Test
    void theIndexIsBroughtUpOnlyForARequestThatReadsIt() {
        importASession();
        ReadView view = view();

        assertThat(inLedger(view)).isEqualTo(1);
        assertThat(new IndexFolder(engine.store()).isCurrent()).isFalse();
        assertThat(inIndex(view)).isEqualTo(1);
    }

    @Test
    void aHooksViewCapturesAndIndexesNothing() {
        importASession();
        UnreportedWork.commit(repository, "heron");
        ReadView view = engine.read(ReadView.Wait.NEVER, Progress.NONE, heard::add);

        assertThat(inLedger(view)).isEqualTo(1);
        assertThat(inIndex(view)).isZero();
        assertThat(heard).isEmpty();
    }

    @Test
    void turnsThatNoCommitHasAreCapturedOnlyOnRequest() {
        repository.claude().human("Count each heron");
        ReadView view = view();
        assertThat(inIndex(view)).isZero();

        assertThat(view.captureNewTurns("watch")).map(CaptureReport::sessions).contains(1);
        assertThat(inIndex(view)).isEqualTo(1);
    }
}
