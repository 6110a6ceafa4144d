package rekal.search.why;

import static org.apiguardian.api.API.Status.STABLE;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Role;
import rekal.search.standing.Standing;
import rekal.search.statement.TextTerms;

/**
 * A few sentences that say why some code is as it is.
 *
 * @param role that of the turn; null for a commit's message and for a note
 * @param author the person whose session it is, or the commit's author
 * @param place the turn, or the first that a note cites; null for a commit's message
 * @param commit the one whose message it is, or that the session wrote the code for
 * @param earlier whether it was said of a line that this one grew from
 * @param highlights where it names the code
 * @param shares what each feature added to its score, by the feature's name, the largest first
 * @param standing whether the code that it is about is still there
 * @param note null unless a model wrote it
 */
@API(status = STABLE)
public record Reason(
        String text,
        Kind kind,
        @Nullable Role role,
        @Nullable String author,
        Explanation.@Nullable Place place,
        @Nullable Instant time,
        @Nullable String commit,
        boolean earlier,
        List<Mark> highlights,
        Map<String, Double> shares,
        Standing standing,
        @Nullable Note note) {
    /** Whether a session gave it for lines that are not committed yet. */
    public boolean isUncommitted() {
        return kind == Kind.WRITTEN && commit == null;
    }

    /** Where the words come from. */
    public enum Kind {
        /** A session that wrote the code, or the line that it grew from. */
        WRITTEN,
        /** The message of the commit that brought it in. */
        COMMIT,
        /** Another session that names the code and gives a purpose. That is no proof. */
        DISCUSSED,
        /** A later session that found fault with it, or meant to change it. */
        LATER,
        /** A model wrote it down from the conversation, and rekal checked it against the words that it cites. */
        NOTE;

        /** The name in output. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What only a note has.
     *
     * @param kind {@code goal}, {@code cause}, {@code decision}, {@code rejected}, {@code rule} or {@code open}
     * @param reworded whether a person has put their own text in the model's place
     * @param cites at least one. The statement that has most of the note's words is first
     */
    public record Note(String id, String kind, String writer, boolean reworded, List<Citation> cites) {
        /** What stands before a note's text, where a quote has its speaker. */
        public static String labelOf(boolean reworded) {
            return reworded ? "reworded note" : "model's note";
        }

        static Note of(StoredNote note) {
            Set<String> words = TextTerms.of(note.text());
            List<Citation> cites = note.cites().stream()
                    .map(cited -> Map.entry(cited, TextTerms.shared(words, TextTerms.of(cited.text()))))
                    .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                    .map(Map.Entry::getKey)
                    .map(cited -> new Citation(
                            new Explanation.Place(cited.sessionId(), cited.turn(), cited.time()),
                            cited.role(),
                            cited.text()))
                    .toList();
            return new Note(note.id(), note.kind().label(), note.writer(), note.reworded(), cites);
        }
    }

    /** A statement that a note rests on. */
    public record Citation(Explanation.Place place, Role role, String text) {}

    /** Some characters of the text, the end excluded. */
    public record Mark(int start, int end) {}
}
