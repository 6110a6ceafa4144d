package rekal.engine.notes;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.text.Tokens;
import rekal.engine.core.ReadView;
import rekal.engine.share.SessionTalk;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.index.lucene.Families;
import rekal.index.lucene.RecallIndex;

/** Finds the work of this clone's own sessions that no writer has read yet. It calls none. */
public record DueWork(ReadView view, NoteScope scope) {
    /** A session that has been silent for so long counts as ended. */
    public static final Duration ENDED_AFTER = Duration.ofHours(3);

    /** Talk that led to no commit is due from this length on, also while its session goes on. */
    private static final int TOKENS_OF_LOOSE_TALK = 10_000;

    /** The newest first. */
    public List<NoteTask> find() {
        return findAmong(_ -> true);
    }

    /** Only for some families, by the id of the first session. */
    List<NoteTask> findAmong(Predicate<String> families) {
        List<NoteTask> due = new ArrayList<>();
        SessionTalk.read(
                view,
                () -> sessionsInQuestion().stream().filter(families).collect(Collectors.toSet()),
                talk -> due.addAll(of(talk)));
        due.sort(Comparator.comparing(NoteTask::time).reversed().thenComparing(NoteTask::name));
        return due;
    }

    private Set<String> sessionsInQuestion() {
        Links links = view.allLinks().links();
        Set<String> commits = scope.commits();
        Set<String> named = scope.sessions();
        Set<Integer> committing = links.commits().values().stream()
                .filter(this::isWanted)
                .flatMap(commit -> commit.links().stream())
                .map(LinkedCommit.Link::family)
                .collect(Collectors.toSet());
        return view.index((snapshot, _) -> {
            Set<Integer> synced = new RecallIndex(snapshot).synced();
            Families families = snapshot.families();
            Set<String> ids = new HashSet<>();
            for (int number = 0; number < families.size(); number++) {
                boolean mayBeDue = committing.contains(number) || (commits == null && isInTime(families.ended(number)));
                if (mayBeDue && !synced.contains(families.root(number))) {
                    ids.add(snapshot.session(number).id());
                }
            }
            ids.removeIf(id -> named != null && !named.contains(id));
            return ids;
        });
    }

    private boolean isInTime(long millis) {
        return !Instant.ofEpochMilli(millis).isBefore(scope.since());
    }

    private List<NoteTask> of(SessionTalk talk) {
        Set<UUID> noted = view.ledger(
                ledger -> new LedgerNotes(ledger).notedTurns(List.of(talk.root().id())));
        NoteTaskBuilder builder = new NoteTaskBuilder(view, talk, noted);
        List<NoteTask> due = new ArrayList<>(builder.ofCommits(this::isWanted));
        List<SessionTalk.Turn> loose = talk.loose().stream()
                .filter(turn -> !noted.contains(turn.key()))
                .filter(turn -> !requireNonNullElse(
                                turn.stored().time(), talk.root().endedAt())
                        .isBefore(scope.since()))
                .toList();
        if (scope.commits() == null && isDue(loose, talk, builder)) {
            due.addAll(builder.ofTalk(loose));
        }
        return due;
    }

    private boolean isWanted(LinkedCommit commit) {
        Set<String> commits = scope.commits();
        return commits == null ? isInTime(commit.authored()) : commits.contains(commit.sha());
    }

    /** Talk about edits that may yet be committed waits for that commit, since its turns are sent only once. */
    private boolean isDue(List<SessionTalk.Turn> loose, SessionTalk talk, NoteTaskBuilder builder) {
        long length = loose.stream()
                .mapToLong(turn -> turn.stored().content().length())
                .sum();
        boolean ended = talk.root().endedAt().plus(ENDED_AFTER).isBefore(Instant.now());
        return scope.sessions() != null
                || ((ended || Tokens.of(length) >= TOKENS_OF_LOOSE_TALK) && !builder.hasWorkInProgress(loose));
    }
}
