package rekal.search.why;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.git.CommitDiff;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.reason.Extract;

/**
 * Chooses the few reasons to give for some code, from all four sources.
 *
 * @param commits those whose messages may tell, the last change first
 * @param ofLines whether lines are asked about, and not commits
 */
@API(status = INTERNAL)
public record Reasons(CodeContext context, List<CodeWriter> writers, List<Message> commits, boolean ofLines) {
    /** A commit; {@code earlier} says that it brought a line that this one grew from. */
    public record Message(CommitDiff commit, boolean earlier) {}

    private static final int MOST = 3;
    /** A statement that is worth so much less than the best only dilutes it. */
    private static final double FAR_BEHIND = 5;
    /** The characters of all reasons together, and of one. */
    private static final int ROOM = 1050;

    private static final int LONGEST = 560;
    /** A second stretch of a turn is quoted if it is worth at most so much less than the best of all. */
    private static final double CLOSE_BEHIND = 3;
    /** From this weight on, a commit's message takes the place of a third statement that is well behind the first. */
    private static final double TELLING_MESSAGE = 4;

    /** Best first, of those that pass a test. */
    public List<Reason> in(IndexSnapshot snapshot, Predicate<Reason> allowed) throws IOException {
        CodeTopics topics = CodeTopics.of(context, snapshot);
        Predicate<Weighed> passes = candidate -> allowed.test(candidate.reason());
        List<Weighed> written = new ArrayList<>();
        for (CodeWriter writer : writers) {
            WrittenReasons.of(snapshot, topics, writer).stream().filter(passes).forEach(written::add);
        }
        double best = written.stream().mapToDouble(Weighed::worth).max().orElse(0);
        written.removeIf(each -> each.worth() < best - FAR_BEHIND);
        List<Weighed> chosen = new ArrayList<>(Weighed.best(written, List.of(), MOST));
        boolean unexplained = chosen.isEmpty();
        List<Weighed> messages = commits.stream()
                .flatMap(message ->
                        CommitReasons.of(message.commit(), topics, !ofLines, message.earlier(), unexplained).stream())
                .filter(passes)
                .toList();
        Weighed.best(messages, chosen, 1).stream()
                .filter(message -> chosen.size() < MOST
                        || (message.worth() >= TELLING_MESSAGE
                                && chosen.getLast().worth() < best - CLOSE_BEHIND / 2))
                .findFirst()
                .ifPresent(message -> add(message, chosen));
        if (ofLines) {
            RelatedReasons related = RelatedReasons.of(
                    snapshot,
                    context,
                    topics,
                    writers.stream().map(CodeWriter::family).collect(Collectors.toSet()),
                    commits.isEmpty()
                            ? Instant.now()
                            : commits.getFirst().commit().time(),
                    !unexplained);
            if (unexplained) {
                chosen.addAll(Weighed.best(
                        related.discussed().stream().filter(passes).toList(), chosen, MOST - chosen.size()));
            }
            Weighed.best(related.later().stream().filter(passes).toList(), chosen, 1)
                    .forEach(objection -> add(objection, chosen));
        }
        written.removeIf(each -> each.worth() < best - CLOSE_BEHIND);
        return filled(chosen, written, topics);
    }

    /** Spends the room that is left on further stretches of the chosen turns. */
    private static List<Reason> filled(List<Weighed> chosen, List<Weighed> others, CodeTopics topics) {
        List<Weighed> quoted = new ArrayList<>(chosen);
        for (Weighed other : others.stream().sorted(Weighed.BEST_FIRST).toList()) {
            int length = other.extract().text().length();
            int ofItsTurn = length(quoted.stream().filter(each -> each.turn().equals(other.turn())));
            if (ofItsTurn > 0
                    && ofItsTurn + length <= LONGEST
                    && length(quoted.stream()) + length <= ROOM
                    && quoted.stream().noneMatch(other::repeats)) {
                quoted.add(other);
            }
        }
        return chosen.stream()
                .map(first -> {
                    Reason reason = first.reason();
                    String text = Extract.joined(quoted.stream()
                            .filter(each -> each.turn().equals(first.turn()))
                            .map(Weighed::extract)
                            .toList());
                    return new Reason(
                            text,
                            reason.kind(),
                            reason.role(),
                            reason.author(),
                            reason.place(),
                            reason.time(),
                            reason.commit(),
                            reason.earlier(),
                            topics.marks(text));
                })
                .toList();
    }

    private static int length(Stream<Weighed> quotes) {
        return quotes.mapToInt(each -> each.extract().text().length()).sum();
    }

    /** In the place of the last, if there is no room. */
    private static void add(Weighed reason, List<Weighed> chosen) {
        if (chosen.size() == MOST) {
            chosen.removeLast();
        }
        chosen.add(reason);
    }
}
