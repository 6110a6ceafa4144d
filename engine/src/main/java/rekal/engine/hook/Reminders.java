package rekal.engine.hook;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.FixedBitSet;
import rekal.agents.hooks.HookEvent;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Settings;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredSession;
import rekal.capture.reader.KeptOutput;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Hashes;
import rekal.capture.session.ToolUse;
import rekal.engine.core.ReadView;
import rekal.engine.digest.Digests;
import rekal.index.lucene.Facet;
import rekal.index.lucene.Families;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.RecallIndex;
import rekal.search.digest.DigestPage;
import rekal.search.digest.DigestRequest;
import rekal.search.digest.Point;
import rekal.search.digest.TurnRange;
import rekal.search.reason.Shortener;
import rekal.search.recall.ErrorRecall;
import rekal.search.recall.LineRecall;
import rekal.search.recall.Reminder;

/**
 * Looks up what to tell one session of an agent.
 *
 * @param session the agent's own id for it
 */
record Reminders(ReadView view, String session) {
    /** Work that was left longer ago has been given up. */
    private static final Duration UNFINISHED_FOR = Duration.ofDays(21);

    private static final int LONGEST_LINE = 140;

    private interface Lookup<T> {
        Optional<T> in(IndexSnapshot snapshot, IntPredicate allowed) throws IOException;
    }

    Optional<Reminder> ofFailure(HookEvent.Failed failure) {
        List<String> lines = KeptOutput.of(failure.command(), failure.output(), Redactor.of(view.repository())::redact)
                .diagnostics();
        return lines.isEmpty()
                ? Optional.empty()
                : among((snapshot, allowed) -> new ErrorRecall(snapshot, allowed).of(lines));
    }

    Optional<Reminder> ofEdits(List<ToolUse> edits) {
        return among((snapshot, allowed) -> {
            for (ToolUse edit : edits) {
                Optional<String> path = Optional.ofNullable(edit.path()).flatMap(this::fromRoot);
                Optional<Reminder> memory = path.isEmpty()
                        ? Optional.empty()
                        : new LineRecall(snapshot, allowed).of(path.get(), edit.written());
                if (memory.isPresent()) {
                    return memory;
                }
            }
            return Optional.empty();
        });
    }

    private Optional<String> fromRoot(String path) {
        Path file = view.repository().environment().resolve(path).normalize();
        return Optional.of(file)
                .filter(_ -> file.startsWith(view.repository().root()))
                .map(inside -> view.repository().root().relativize(inside).toString());
    }

    /** The session's own digest, in at most so many tokens. */
    Optional<Reminder> ofItself(int tokens) {
        return view.index((snapshot, _) -> {
                    Set<Integer> numbers = new RecallIndex(snapshot).named(session);
                    numbers.removeAll(new RecallIndex(snapshot).synced());
                    return numbers.isEmpty()
                            ? Optional.<StoredSession>empty()
                            : Optional.of(snapshot.session(numbers.iterator().next()));
                })
                .flatMap(own -> {
                    DigestPage page =
                            new Digests(view).of(DigestRequest.of(own.id(), tokens));
                    return page.points().stream()
                            .findFirst()
                            .map(first -> new Reminder(
                                    Hashes.text("compacted " + own.turnCount()),
                                    "what this session settled, with each turn's number:"
                                            + page.text()
                                                    .substring(page.text().indexOf('\n'))
                                                    .replace("\n\n", "\n")
                                                    .stripTrailing(),
                                    own.id(),
                                    first.sources().getFirst().turn()));
                });
    }

    /** The last session that edited files on this branch, if the branch is not the main one or those edits are not committed. */
    Optional<Reminder> ofTheBranch() {
        String branch = view.repository().head(Instant.now()).map(CommitPoint::branch).orElse("");
        return among((snapshot, allowed) -> {
                    FixedBitSet onIt = snapshot.sessionsWith(Facet.BRANCH, branch::equals);
                    Families families = snapshot.families();
                    for (int number : IntStream.range(0, onIt.length())
                            .filter(onIt::get)
                            .filter(each -> families.root(each) == each
                                    && families.ended(each)
                                            > Instant.now()
                                                    .minus(UNFINISHED_FOR)
                                                    .toEpochMilli())
                            .filter(allowed)
                            .boxed()
                            .sorted(Comparator.comparingLong(each -> -families.ended(each)))
                            .toList()) {
                        StoredSession last = snapshot.family(families.group(number));
                        if (!last.files().isEmpty()) {
                            return !TurnRange.isTrunk(branch)
                                            || hasUncommittedEdits(
                                                    snapshot.work(number).edits())
                                    ? Optional.of(last)
                                    : Optional.<StoredSession>empty();
                        }
                    }
                    return Optional.<StoredSession>empty();
                })
                .flatMap(this::whereItStood);
    }

    /** A file that was edited before the last commit, and differs from it, may have been changed by anyone. */
    private boolean hasUncommittedEdits(List<CodeChanges.Edit> edits) {
        long committed = view.repository()
                .committedAt("HEAD")
                .map(head -> head.time().plusSeconds(1).toEpochMilli())
                .orElse(0L);
        Set<String> since = edits.stream()
                .filter(edit -> edit.time() >= committed)
                .map(CodeChanges.Edit::path)
                .collect(Collectors.toSet());
        return !since.isEmpty()
                && view.repository()
                        .git()
                        .run(
                                "--no-optional-locks",
                                "status",
                                "--porcelain",
                                "-z",
                                "--no-renames",
                                "--untracked-files=all")
                        .fields()
                        .stream()
                        .anyMatch(entry -> since.contains(entry.substring("XY ".length())));
    }

    private Optional<Reminder> whereItStood(StoredSession last) {
        List<Point> points = new Digests(view)
                .of(DigestRequest.of(last.id(), null))
                .points();
        String lines = Stream.of(Point.Kind.GOAL, Point.Kind.DECISION, Point.Kind.OPEN)
                .flatMap(kind -> (kind == Point.Kind.GOAL ? points : points.reversed())
                        .stream().filter(point -> point.kind() == kind).limit(1))
                .map(point -> "\n"
                        + (point.kind() == Point.Kind.GOAL
                                ? "Goal: "
                                : point.kind() == Point.Kind.OPEN ? "Open: " : "Last: ")
                        + Shortener.of(point.text(), LONGEST_LINE))
                .collect(Collectors.joining());
        return lines.isEmpty()
                ? Optional.empty()
                : Optional.of(new Reminder(
                        Hashes.text("branch"),
                        "unfinished work on this branch:" + lines,
                        last.id(),
                        points.stream()
                                .mapToInt(point -> point.sources().getFirst().turn())
                                .max()
                                .orElse(0)));
    }

    /** Among the sessions that {@code rekal.recall} allows, other than this one. */
    private <T> Optional<T> among(Lookup<T> lookup) {
        Settings settings = view.repository().settings();
        return view.index((snapshot, _) -> {
            RecallIndex memories = new RecallIndex(snapshot);
            Set<Integer> itself = memories.named(session);
            Set<Integer> others = new HashSet<>();
            if (settings.recall() == Settings.Recall.OWN) {
                others.addAll(memories.synced());
                FixedBitSet byOthers = snapshot.sessionsWith(
                        Facet.AUTHOR,
                        author -> !author.equalsIgnoreCase(settings.email().orElse(author)));
                IntStream.range(0, byOthers.length()).filter(byOthers::get).forEach(others::add);
            }
            return lookup.in(
                    snapshot,
                    number -> !itself.contains(snapshot.families().root(number))
                            && !itself.contains(number)
                            && !others.contains(number));
        });
    }
}
