package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.redact.Redactor;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.CopyingWriter;
import rekal.engine.EngineRepository;
import rekal.engine.TeamScenario;
import rekal.engine.integrity.Purge;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.ClaudeTranscript;

/** The test's own repository is the leaver's. */
@Tag("long")
class AdoptionsTest extends TeamScenario {
    private static final String SESSIONS = "SELECT id, user_email, shared_by, title FROM sessions ORDER BY id";
    private static final String NOTES = "SELECT text FROM notes ORDER BY text";

    private ClaudeTranscript apple;
    private EngineRepository heir;
    private String ref;
    private String id;

    @BeforeEach
    void shareTwoSessions() {
        apple = repository.claude();
        work(apple, "Apple");
        repository.git("push", "--quiet");
        push(repository);
        work(repository.claude(), "Birch");
        new CopyingWriter(repository).writeAll();
        repository.git("push", "--quiet");
        ref = push(repository).ref();
        id = ref.substring(Remote.PACKS.length());
        heir = cloneFor("heir", "heir@example.com");
        sync(heir);
    }

    private static Adoption adopt(EngineRepository clone, String who) {
        List<Adoption> adopted = clone.withEngine(engine -> new Sharing(engine).adopt(who, _ -> true, Progress.NONE))
                .orElseThrow();
        assertThat(adopted).hasSize(1);
        return adopted.getFirst();
    }

    private void deleteRef() {
        onRemote("update-ref", "-d", ref);
        onRemote("prune", "--expire=now");
    }

    private String tip() {
        return onRemote("for-each-ref", "--format=%(objectname)", ref);
    }

    private String reachablePacks() {
        onRemote("gc", "--quiet", "--prune=now");
        return everyPack();
    }

    @Test
    void aDeletedRefComesBackForALaterHireAndChangesNothingForTheOthers() {
        EngineRepository old = cloneFor("old", "old@example.com");
        List<String> turns = synced(old);
        String email = heir.rows("SELECT DISTINCT user_email FROM sessions").getFirst();
        deleteRef();
        sync(heir);
        assertThat(problems(heir)).singleElement().asString().contains(ref + " is gone", "rekal push --adopt " + id);

        Adoption adoption = adopt(heir, email.toUpperCase(Locale.ROOT));

        assertThat(adoption.gone()).isTrue();
        assertThat(adoption.authors()).containsExactly(email);
        assertThat(List.of(adoption.outgoing().turns(), adoption.outgoing().notes()))
                .containsExactly(4, 4);
        assertThat(problems(heir)).isEmpty();
        assertThat(sync(old)).isEqualTo(new Incoming("origin", 1, 1, 0, 0, 0, 0, List.of()));
        EngineRepository hire = cloneFor("hire", "hire@example.com");
        assertThat(synced(hire)).isEqualTo(turns);
        for (String query : List.of(SESSIONS, NOTES, "SELECT path, line_hash FROM written_lines ORDER BY ALL")) {
            assertThat(hire.rows(query)).isNotEmpty().isEqualTo(old.rows(query));
        }

        deleteRef();
        push(heir);
        assertThat(reachablePacks()).contains("Apple class", "Birch class");
        String written = tip();
        push(heir);
        assertThat(tip()).isEqualTo(written);
    }

    @Test
    void aRefThatIsThereStaysItsOwnersUntilTheHeirForgetsSomeOfIt() {
        String before = tip();
        assertThat(adopt(heir, id).outgoing().rewrites()).isFalse();
        assertThat(tip()).isEqualTo(before);
        work(repository.claude(), "Cedar");
        repository.git("push", "--quiet");
        assertThat(push(repository).ref()).isEqualTo(ref);
        EngineRepository old = cloneFor("old", "old@example.com");
        sync(old);

        forget(heir, new Unwanted.Session(apple.id, null));

        assertThat(reachablePacks())
                .contains("noted The Birch class", "Cedar class")
                .doesNotContain("Apple");
        assertThat(problems(heir)).isEmpty();
        assertThat(synced(old)).hasSize(6).isEqualTo(synced(heir));
        assertThat(old.everythingStored()).doesNotContain("Apple class");
    }

    @Test
    void talkThatExpiresForTheHeirLeavesTheRefAndItsNotesStay() {
        adopt(heir, id);
        Store store = Store.of(heir.open());
        Erasure erasure = new Erasure();
        Ledger.read(store, ledger -> SealedRows.all(ledger, Table.TURN_RECORDS))
                .forEach(turn -> erasure.replace(turn, turn.record().expired()));
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            Purge.run(heir.open(), erasure, Progress.NONE);
        }

        push(heir);

        EngineRepository hire = cloneFor("hire", "hire@example.com");
        assertThat(synced(hire)).hasSize(4).containsOnly(Redactor.EXPIRED);
        assertThat(hire.rows(NOTES)).hasSize(4);
    }

    @Test
    void aLeaverWhoComesBackDoublesNothingAndCanStillWithdraw() {
        deleteRef();
        adopt(heir, ref);
        work(repository.claude(), "Cedar");
        repository.git("push", "--quiet");

        Outgoing back = push(repository);

        assertThat(back.ref()).isNotEqualTo(ref);
        assertThat(back.turns()).isEqualTo(2);
        assertThat(synced(repository)).hasSize(6).isEqualTo(synced(heir));

        forget(repository, new Unwanted.Secret("Apple"));
        assertThat(synced(cloneFor("hire", "hire@example.com"))).hasSize(6).noneMatch(turn -> turn.contains("Apple"));
        sync(heir);
        push(heir);
        assertThat(reachablePacks()).contains("Birch class").doesNotContain("Apple");
    }

    @Test
    void twoHeirsKeepEachOthersLossesAndThenLeaveTheRefAlone() {
        EngineRepository second = cloneFor("second", "second@example.com");
        adopt(heir, id);
        adopt(second, id);

        forget(heir, new Unwanted.Secret("Apple"));
        forget(second, new Unwanted.Secret("Birch"));

        assertThat(reachablePacks()).contains("Please write").doesNotContain("Apple", "Birch");
        String written = tip();
        List.of(heir, second).forEach(TeamScenario::push);
        assertThat(tip()).isEqualTo(written);
        assertThat(synced(heir)).isEqualTo(synced(second));
    }

    @Test
    void todaysPatternsApplyAndARefWithAnUnreadPackIsLeftAlone() {
        heir.git("config", "rekal.redact", "Birch");
        assertThat(adopt(heir, id).outgoing().rewrites()).isTrue();
        assertThat(reachablePacks()).contains("noted The Apple class").doesNotContain("Birch");

        String junk = onRemote("commit-tree", "-p", ref, "-m", "Pack 2", ref + "^{tree}");
        onRemote("update-ref", ref, junk);
        forget(heir, new Unwanted.Secret("Apple"));

        assertThat(tip()).isEqualTo(junk);
        assertThat(problems(heir)).anyMatch(problem -> problem.contains("origin still has text that was forgotten"));
        assertThatThrownBy(() -> adopt(heir, id)).hasMessageContaining("has not read");
    }

    @Test
    void whatCameFromABundleOrAnotherRemoteIsNotPassedOn() {
        work(repository.claude(), "Bundled");
        Path bundle = directory.resolve("talk.bundle");
        repository.read(view -> Bundle.of(view, List.of(), "HEAD")).write(bundle);
        importFile(heir, bundle);
        // A mirror has the same id, and the leaver goes on there alone.
        String vault = repository.root.resolve("vault.git").toString();
        repository.git("clone", "--quiet", "--mirror", remote.toString(), vault);
        List.of(repository, heir).forEach(clone -> clone.git("config", "rekal.remote", vault));
        work(repository.claude(), "Private");
        repository.git("push", "--quiet", vault, "main");
        assertThat(push(repository).ref()).isEqualTo(ref);
        assertThat(synced(heir)).hasSize(8);
        heir.git("config", "--unset", "rekal.remote");
        deleteRef();

        List<String> strangers = new ArrayList<>(List.of("", "nobody@example.com", "entire", "' OR true --"));
        strangers.add(repository.rows("SELECT clone_id FROM ledger_info").getFirst());
        strangers.forEach(who -> assertThatThrownBy(() -> adopt(heir, who)).hasMessageContaining("has read no packs"));
        adopt(heir, id);

        assertThat(reachablePacks()).contains("Apple class").doesNotContain("Bundled", "Private");
    }

    @Test
    void rowsThatTheHeirHadFromABundleStayInARefThatIsThere() {
        Path bundle = directory.resolve("talk.bundle");
        repository.read(view -> Bundle.of(view, List.of(), null)).write(bundle);
        EngineRepository importer = cloneFor("importer", "importer@example.com");
        importFile(importer, bundle);
        adopt(importer, id);

        forget(importer, new Unwanted.Session(apple.id, null));
        push(importer);

        assertThat(reachablePacks()).contains("noted The Birch class").doesNotContain("Apple");
    }

    @Test
    void aRefThatWasWrittenWithoutItsTalkStillTakesThatFromTeammates() {
        EngineRepository old = cloneFor("old", "old@example.com");
        List<String> before = synced(old);
        heir.git("config", "rekal.share", "notes");
        deleteRef();
        adopt(heir, id);
        assertThat(synced(old)).isEqualTo(before);

        forget(heir, new Unwanted.Secret("write the Apple"));

        synced(old);
        assertThat(old.everythingStored()).doesNotContain("write the Apple").contains("Please write the Birch class");
        assertThat(problems(heir)).isEmpty();
    }

    @Test
    void aLeaverWhoComesBackDoesNotPutBackWhatTheHeirTookBack() {
        adopt(heir, id);
        forget(heir, new Unwanted.Session(apple.id, null));

        forget(repository, new Unwanted.Secret("Birch"));
        push(repository);

        assertThat(reachablePacks()).doesNotContain("Apple");
    }

    @Test
    void whereOnlyNotesAreSharedTalkIsTakenBackButNotPutBack() {
        heir.git("config", "rekal.share", "notes");
        adopt(heir, id);
        forget(heir, new Unwanted.Secret("Apple"));
        assertThat(reachablePacks()).contains("Birch class").doesNotContain("Apple");
        deleteRef();

        push(heir);

        assertThat(reachablePacks())
                .contains("Birch.java", "[NOT SHARED]", "noted The Birch class")
                .doesNotContain("\"assistant\",\"content\":\"The");
        assertThat(heir.everythingStored()).contains("Birch class");
    }
}
