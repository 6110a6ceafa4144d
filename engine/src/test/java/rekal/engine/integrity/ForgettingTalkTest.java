package rekal.engine.integrity;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.engine.EngineRepository;
import rekal.engine.NoteScenario;
import rekal.engine.share.Sharing;
import rekal.testkit.ClaudeTranscript;

@Tag("long")
class ForgettingTalkTest extends NoteScenario {
    /** The first class is the only trace of itself that git's own rows have. */
    private static final String[] EARLY = {"the Apple", "The Apple", "walrus", "beluga", "manatee"};

    @Test
    void untilTakesTheEarlyPartWithItsNotesEverywhereAndForGood() {
        ClaudeTranscript session = next(repository.claude()).human("First look at the walrus");
        next(session).failing("make beluga", "error: no rule for the manatee");
        work(session, "Apple");
        writeNotes();
        Instant until = timeline.now();
        work(session, "Birch");
        writeNotes();
        pushCodeAndTurns();
        EngineRepository teammate = cloneFor("teammate", "bob@example.com");
        sync(teammate);
        String before = backup(repository);

        Unwanted early = new Unwanted.Talk(until, null);
        ErasurePreview preview =
                new Forgetting(repository.open(), _ -> false).preview(early).orElseThrow();
        int all = notes(repository).size();
        forget(repository, early);

        assertThat(preview.families()).singleElement().matches(family -> family.turns() == 3 && family.isPartial());
        assertThat(List.of(preview.notesErased(), preview.notesKept())).containsExactly(all - 2, 2);
        sync(teammate);
        importText(repository, before);
        for (EngineRepository clone : List.of(repository, teammate)) {
            assertThat(clone.everythingStored()).doesNotContain(EARLY).contains("Please write the Birch");
            assertThat(notes(clone)).hasSize(2).allMatch(note -> note.contains("Birch"));
            assertValid(clone);
        }
        assertThat(problems(repository)).isEmpty();
        purge(repository);
        repository.init();
        assertThat(repository.everythingStored()).doesNotContain(EARLY).contains("Please write the Birch");
    }

    @Test
    void anAuthorLosesOnlyTheirOwnAndNoSyncBringsItBack() {
        repository.git("config", "user.email", "Ann@Example.com");
        work(repository.claude(), "Apple");
        Instant until = timeline.now();
        work(repository.claude(), "Birch");
        writeNotes();
        pushCodeAndTurns();
        EngineRepository teammate = cloneFor("teammate", "joann@example.com");
        ClaudeTranscript own = teammate.claude();
        own.time = until.minusSeconds(1);
        own.human("My own words");
        teammate.checkpoint();
        sync(teammate);

        assertThat(forget(teammate, new Unwanted.Talk(until, "ann@example.com")).othersHold())
                .isTrue();
        assertThat(teammate.everythingStored()).doesNotContain(EARLY).contains("My own words", "noted The Birch");

        forget(teammate, new Unwanted.Talk(null, "Ann <ANN@example.com>"));
        teammate.withEngine(engine -> {
            new Sharing(engine).startOver();
            return sync(teammate);
        });

        assertThat(teammate.rows("SELECT DISTINCT content FROM turns ORDER BY 1"))
                .containsExactly("My own words", "[FORGOTTEN]");
        assertThat(notes(teammate)).isEmpty();
        assertValid(teammate);
    }
}
