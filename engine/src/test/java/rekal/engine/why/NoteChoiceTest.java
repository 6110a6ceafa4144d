package rekal.engine.why;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rekal.testkit.NoteReplies.note;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.engine.InEngineRepository;
import rekal.engine.export.Exports;
import rekal.engine.notes.NoteCorrector;
import rekal.engine.notes.NoteLister;
import rekal.engine.notes.NoteScope;
import rekal.engine.notes.Noting;
import rekal.search.Filters;
import rekal.search.standing.Standing;
import rekal.search.why.CodeHistory;
import rekal.search.why.Reason;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyRequest;
import rekal.testkit.Timeline;

class NoteChoiceTest extends InEngineRepository {
    private static final String SENDER = """
            final class Sender {
                static final int MAX_ATTEMPTS = 12;
                static Receipt deliver(Parcel parcel) {
                    if (parcel.recipientHasOptedOut()) {
                        return null;
                    }
                    audit.record("delivery", parcel.trackingNumber());
                    return gateway.post(parcel, signatureOf(parcel));
                }
                static Receipt recall(Parcel parcel) {
                    if (parcel.hasLeftTheWarehouse()) {
                        return null;
                    }
                    audit.record("delivery", parcel.trackingNumber());
                    return gateway.cancel(parcel.trackingNumber());
                }
            }
            """;

    private static final String GOAL = "Parcels go through the gateway, because the old courier closes in spring.";
    private static final String LIMIT = "It stops at 12 attempts, because a thirteenth gets the client banned.";
    private static final String SILENT =
            "Someone who opted out gets nothing and no error, because callers would retry.";
    private static final String AUDIT = "The record is written first, because the regulator counts tries.";

    private Timeline work;
    private String written;

    @BeforeEach
    void writeAndNoteTheSender() {
        work = new Timeline(repository);
        repository.git("checkout", "--quiet", "-b", "topic");
        work.writes(
                work.next(repository.claude())
                        .human("The old courier closes in spring, so send parcels through the gateway.")
                        .assistant("A thirteenth try gets a client banned, so I stop at 12. "
                                + "Callers retry on any error, so someone who opted out gets nothing. "
                                + "The regulator counts tries, so the record comes first."),
                "Sender.java",
                SENDER);
        written = work.commit("Send parcels");
        Noting.write(
                repository,
                note("goal", GOAL, "old courier").on("Sender.java:1-17").weighing(3),
                note("decision", LIMIT, "thirteenth").on("Sender.java:2"),
                note("decision", SILENT, "Callers retry").on("Sender.java:5").weighing(1),
                note("decision", AUDIT, "regulator").on("Sender.java:7").weighing(1));
    }

    private WhyAnswer answer(String target) {
        repository.checkpoint();
        return repository.read(view -> new Explainer(view).answer(WhyRequest.of(target)));
    }

    private List<String> texts(String target) {
        return answer(target).reasons().stream().map(Reason::text).toList();
    }

    private void assertEachLineHasItsOwnNote(String file, int shift) {
        assertThat(texts(file + ":" + (2 + shift))).first().isEqualTo(LIMIT);
        assertThat(texts(file + ":" + (5 + shift))).first().isEqualTo(SILENT);
        assertThat(texts(file + ":" + (7 + shift))).first().isEqualTo(AUDIT);
        assertThat(texts(file + ":" + (12 + shift))).contains(GOAL).doesNotContain(SILENT);
        assertThat(texts(file + ":" + (14 + shift))).contains(GOAL).doesNotContain(AUDIT);
    }

    @Test
    void aLineGetsTheNarrowestNoteOnItAndACommitItsWeightiest() {
        assertEachLineHasItsOwnNote("Sender.java", 0);
        assertThat(answer("Sender.java:2").reasons()).singleElement().satisfies(reason -> {
            assertThat(reason.kind()).isEqualTo(Reason.Kind.NOTE);
            assertThat(reason.commit()).isEqualTo(written);
            assertThat(reason.standing().state()).isEqualTo(Standing.State.STANDS);
            assertThat(reason.note().cites())
                    .singleElement()
                    .extracting(Reason.Citation::text)
                    .asString()
                    .contains("thirteenth try");
        });
        assertThat(texts("HEAD")).startsWith(GOAL, LIMIT);
        assertThat(texts("deliver")).contains(SILENT, AUDIT).doesNotContain(LIMIT);
        List<NoteScope> work = repository.read(view -> new Explainer(view).workOf(WhyRequest.of("Sender.java:2")));
        assertThat(work).containsExactly(NoteScope.ofCommits(List.of(written)));
    }

    @Test
    @Tag("long")
    void notesSurviveASquashWithLinesAboveARenameAndAFormatter() {
        work.type("Sender.java", "// Licensed to all.\n".repeat(7) + SENDER);
        work.commit("Add the licence");
        repository.git("checkout", "--quiet", "main");
        repository.git("merge", "--squash", "topic");
        String squashed = work.commit("Send parcels (#7)");
        assertEachLineHasItsOwnNote("Sender.java", 7);
        assertThat(answer(squashed).reasons()).extracting(Reason::text).startsWith(GOAL);
        NoteLister.Listing listing = repository.read(
                view -> new NoteLister(view, NoteScope.ofCommits(List.of(squashed)), Filters.NONE).list(9));
        assertThat(listing.notes())
                .hasSize(4)
                .extracting(NoteLister.Listed::commit)
                .containsOnly(squashed);

        repository.git("mv", "Sender.java", "Courier.java");
        work.commit("Rename");
        work.type(
                "Courier.java",
                "// Licensed to all.\n".repeat(7) + SENDER.replace('"', '\'').replace("    ", "\t"));
        work.commit("Format");
        assertEachLineHasItsOwnNote("Courier.java", 7);
    }

    @Test
    @Tag("long")
    void aTouchedUpLineKeepsItsNoteAndEachChangeOfAFunctionHasItsOwn() {
        String dropped = "Tries are no longer recorded, because the gateway reports them to the regulator itself.";
        String shorter = SENDER.replaceFirst(" +audit.record.*\n", "");
        work.next(work.next(repository.claude())
                        .human(
                                "The gateway now reports tries to the regulator itself, so take our record out of deliver.")
                        .assistant("I will take it out."))
                .edit(work.type("Sender.java", shorter), "");
        work.commit("Record less");
        Noting.write(repository, note("decision", dropped, "now reports"));
        work.type("Sender.java", shorter.replace("static final int", "public static final int"));
        work.commit("Open the limit");

        assertThat(answer("Sender.java:2").reasons()).first().satisfies(reason -> {
            assertThat(reason.text()).isEqualTo(LIMIT);
            assertThat(reason.earlier()).isTrue();
        });
        assertThat(answer("deliver").history().changes())
                .extracting(CodeHistory.Change::reason)
                .allMatch(reason -> reason.kind() == Reason.Kind.NOTE)
                .first()
                .extracting(Reason::text)
                .isEqualTo(dropped);
    }

    @Test
    @Tag("long")
    void aNoteFallsWithItsLinesAndAGoalOnlyWithEveryWayToIt() {
        work.type("Sender.java", SENDER.substring(0, SENDER.indexOf("    static Receipt deliver")) + "}\n");
        String cut = work.commit("Keep only the limit");
        assertThat(standings())
                .containsEntry(GOAL, "stands")
                .containsEntry(LIMIT, "stands")
                .containsEntry(SILENT, cut);

        repository.git("rm", "--quiet", "Sender.java");
        work.commit("Stop sending");
        assertThat(standings()).hasSize(4).doesNotContainValue("stands");
    }

    /** For each note, the commit that replaced it, or else its state. */
    private Map<String, String> standings() {
        repository.checkpoint();
        return repository.read(view -> new NoteLister(view, NoteScope.ALL, Filters.NONE).list(9)).notes().stream()
                .collect(Collectors.toMap(
                        note -> note.note().text(),
                        note -> requireNonNullElse(
                                note.standing().commit(),
                                note.standing().state().name().toLowerCase(Locale.ROOT))));
    }

    @Test
    @Tag("long")
    void aPersonHasTheLastWordOnANote() {
        String limit = answer("Sender.java:2").reasons().getFirst().note().id();
        String silent = answer("Sender.java:5").reasons().getFirst().note().id();

        repository.read(view -> new NoteCorrector(view.repository()).drop(silent));
        repository.read(view -> new NoteCorrector(view.repository())
                .reword(limit.substring(0, 8), "The contract\nallows 12.\u001b[2J ghp_" + "a1B2c3D4e5F6".repeat(3)));

        assertThat(texts("Sender.java:5")).doesNotContain(SILENT);
        assertThat(answer("Sender.java:2").reasons()).first().satisfies(reason -> {
            assertThat(reason.text()).startsWith("The contract allows 12.").doesNotContain("\u001b", "a1B2");
            assertThat(reason.note().reworded()).isTrue();
        });
        assertThatThrownBy(() -> repository.read(view -> new NoteCorrector(view.repository()).drop(silent)))
                .hasMessageContaining("no note has the id");
        String exported =
                repository.read(view -> new Exports(view).markdown("HEAD")).orElseThrow();
        assertThat(exported)
                .contains("old courier closes in spring. (model's note, session")
                .doesNotContain("opted out gets nothing and no error");
    }
}
