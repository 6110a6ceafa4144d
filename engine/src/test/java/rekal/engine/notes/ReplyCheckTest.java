package rekal.engine.notes;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Role;
import rekal.engine.EngineRepository;

class ReplyCheckTest {
    private static final String SOUND = """
            {"kind": "decision", "text": "It waits 250 ms, because Stripe throttles.", "cites": [2], "lines": ["Retry.java:4-5"]}""";

    private static final StoredSession SESSION = new StoredSession(
            "session",
            0,
            "claude",
            "native",
            null,
            "human",
            null,
            null,
            "",
            Instant.EPOCH,
            Instant.EPOCH,
            Instant.EPOCH,
            2,
            0,
            List.of(),
            List.of());

    private static final NoteTask TASK = new NoteTask(
            SESSION,
            List.of(
                    statement(0, Role.HUMAN, "Retry failed charges."),
                    statement(1, Role.ASSISTANT, "Stripe throttles us.")),
            List.of(new NoteTask.Change(
                    "c".repeat(40),
                    Instant.EPOCH,
                    "Retry",
                    List.of(new NoteTask.FileChange(
                            "Retry.java",
                            "Retry.java",
                            List.of(
                                    new NoteTask.Line(2, "sleep(100);", new long[0]),
                                    new NoteTask.Line(4, "sleep(250);", new long[] {41}),
                                    new NoteTask.Line(5, "charge();", new long[] {42})))))),
            List.of(),
            Set.of(),
            Instant.EPOCH,
            0);

    private static Redactor redactor;

    @BeforeAll
    static void open(@TempDir Path directory) {
        redactor = Redactor.of(EngineRepository.prepared(directory).open());
    }

    private static StoredNote.Citation statement(int turn, Role role, String text) {
        return new StoredNote.Citation(new UUID(0, turn), "session", turn, role, null, text);
    }

    private static ReplyCheck.Verdict check(String reply) {
        return new ReplyCheck(TASK, redactor, "writer").of(reply);
    }

    private static List<StoredNote> notesOf(String reply) {
        return check(reply).call().orElseThrow().notes();
    }

    @Test
    void aNoteKeepsTheWordsThatItCitesAndTheHashesOfItsLines() {
        assertThat(notesOf(SOUND)).singleElement().satisfies(note -> {
            assertThat(note.cites()).extracting(StoredNote.Citation::text).containsExactly("Stripe throttles us.");
            assertThat(note.lines().getFirst().place()).isEqualTo("Retry.java:4-5");
            assertThat(note.lines().getFirst().hashes()).containsExactly(41, 42);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "```json\n%s\n```",
                "Here are the notes:\n\n%s\nDone.",
                "[%s]",
                "{\"notes\": [%s]}",
                "%1$s\r\n%1$s\r\n"
            })
    void whatModelsPutAroundANoteIsPassedOver(String form) {
        assertThat(notesOf(form.formatted(SOUND))).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            decision       | Decision
            [2]            | 2
            [2]            | [2.0]
            ]}             | ], }
            [2]            | ["2"]
            4-5            | 4–5
            :4-5           | ''
            4-5            | 3-9
            """)
    void smallLibertiesWithTheFormChangeNothing(String sound, String other) {
        assertThat(notesOf(SOUND.replace(sound, other))
                        .getFirst()
                        .lines()
                        .getFirst()
                        .place())
                .isEqualTo("Retry.java:4-5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            decision       | order                      | no known kind
            [2]            | [NaN]                      | not valid JSON
            [2]            | []                         | cites nothing
            [2]            | [3]                        | statement that the prompt does not have
            [2]            | [0]                        | statement that the prompt does not have
            [2]            | [1]                        | 'Stripe'
            [2]            | [2], "replaces": ["n1"]    | earlier note that the prompt does not have
            4-5            | 6-9                        | not in the diff
            4-5            | 2                          | not in the diff
            Retry.java     | Other.java                 | not in the diff
            4-5            | 5                          | 250
            250            | 100                        | 100
            It waits       | \\u001b[2JIt waits         | control character
            """)
    void aNoteThatItsSourcesDoNotBearOutIsDroppedAndCounted(String sound, String other, String fault) {
        String bad = SOUND.replace(sound, other);

        assertThat(check(bad).faults()).singleElement().asString().contains(fault);
        assertThat(check(bad).call()).as("the work is still due").isEmpty();
        assertThat(check(bad + SOUND).call().orElseThrow().dropped()).isOne();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "I cannot help with that.",
                "Please log in.",
                "{\"error\": \"rate limit\"}",
                "{\"kind\": \"decis",
                "{\"error\": \"overloaded\", \"details\": {}}",
                "Sure, I will change it to map[string]struct{}"
            })
    void nonsenseIsNoReply(String reply) {
        assertThat(check(reply).call()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "```json\r\n{}\r\n```", "`{}`\n\nNobody gave a reason."})
    void aWriterMayFindNothingToNote(String reply) {
        assertThat(notesOf(reply)).isEmpty();
    }

    @Test
    void aFloodIsCutOff() {
        String flood = IntStream.range(0, 400)
                .mapToObj(count -> SOUND.replace("It waits", "It waits" + "!".repeat(count)))
                .collect(Collectors.joining("\n"));

        assertThat(notesOf(flood)).hasSize(150);
        assertThat(check(flood).faults()).hasSize(250);
    }
}
