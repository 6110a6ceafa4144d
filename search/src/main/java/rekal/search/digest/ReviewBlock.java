package rekal.search.digest;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.Ulid;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Role;
import rekal.capture.text.Markdown;

/** Lays out the Markdown that a reviewer reads on a pull request. Users' text stays text, but nothing is redacted here. */
public final class ReviewBlock {
    private static final String OF_SOME = OwnOutput.A_MODEL_WROTE + "the lines that are marked as notes.";

    /** One that has no lines is left out. */
    public record Section(String heading, List<Line> lines) {}

    /**
     * One item of a section.
     *
     * @param place such as {@code src/Retry.java:40}
     * @param turn where it was said
     * @param isNote whether a model wrote the text
     */
    public record Line(
            String text,
            @Nullable String place,
            @Nullable String commit,
            @Nullable Turn turn,
            boolean isNote) {}

    /** A turn to cite. */
    public record Turn(String sessionId, int index) {}

    private final SessionLetters letters = new SessionLetters();
    private final boolean onlyNotes;

    private ReviewBlock(boolean onlyNotes) {
        this.onlyNotes = onlyNotes;
    }

    /** The summary's sections, and then {@code more}. Empty if none has a line. */
    public static String markdown(ReviewSummary summary, List<Section> more) {
        List<Section> sections = Stream.concat(
                        Stream.of(
                                sectionOf("Asked for", summary.asked(), Role.HUMAN),
                                sectionOf("Decided by the agent", summary.decided(), Role.ASSISTANT),
                                sectionOf("Rejected", summary.rejected(), null)),
                        more.stream())
                .filter(section -> !section.lines().isEmpty())
                .toList();
        List<Line> lines =
                sections.stream().flatMap(section -> section.lines().stream()).toList();
        ReviewBlock block = new ReviewBlock(lines.stream().allMatch(Line::isNote));
        StringBuilder text = new StringBuilder();
        for (Section section : sections) {
            text.append(Layout.MARKDOWN.heading(Markdown.inline(section.heading())));
            section.lines().forEach(line -> text.append(block.itemOf(line)));
        }
        return text.append(block.footer(lines.stream().anyMatch(Line::isNote)))
                .toString()
                .stripLeading();
    }

    /** A quote names its speaker, unless that is the one whom the heading {@code implies}. */
    private static Section sectionOf(String heading, List<Point> points, @Nullable Role implies) {
        List<Line> lines = new ArrayList<>();
        for (Point point : points) {
            Point.Source source = point.sources().getFirst();
            String speaker = point.isANote() || source.role() != implies ? point.speaker(true) : "";
            lines.add(new Line(
                    speaker + point.words(text -> text),
                    null,
                    null,
                    new Turn(source.sessionId(), source.turn()),
                    point.isANote()));
        }
        return new Section(heading, lines);
    }

    private String itemOf(Line line) {
        List<String> sources = new ArrayList<>();
        if (line.isNote() && !onlyNotes) {
            sources.add("note");
        }
        if (line.turn() != null) {
            String session = Ulid.shorten(line.turn().sessionId());
            letters.add(session);
            sources.add(letters.citation(session, line.turn().index()));
        }
        if (line.commit() != null) {
            sources.add("commit `" + Revisions.shorten(line.commit()) + "`");
        }
        // Escaped as one text, so that a backtick in the place cannot pair with one in the words.
        String words = line.place() == null ? line.text() : "`" + line.place() + "`: " + line.text();
        return "- " + Markdown.paragraph(words) + (sources.isEmpty() ? "" : " (" + String.join(", ", sources) + ")")
                + "\n";
    }

    private String footer(boolean anyNote) {
        List<String> sentences = new ArrayList<>();
        if (anyNote) {
            sentences.add(onlyNotes ? NoteCredit.OF_ALL : OF_SOME);
        }
        if (!letters.isEmpty()) {
            sentences.add(letters.key());
        }
        return sentences.isEmpty() ? "" : "\n*" + String.join(" ", sentences) + "*\n";
    }
}
