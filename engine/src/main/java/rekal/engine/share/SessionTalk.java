package rekal.engine.share;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import rekal.capture.AsyncTask;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Rewinds;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.ledger.Table;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Role;
import rekal.engine.core.ReadView;
import rekal.index.link.Links;

/**
 * What a writer may read of one of this clone's families, in the words in which it would leave the machine.
 *
 * @param members the session first
 * @param commits by each of its commits, the turns that a push would share for that one
 * @param loose the session's own turns that are behind no commit. Work outside this repository is not among them
 * @param basis the ledger's last batch when they were read
 */
public record SessionTalk(List<StoredSession> members, Map<String, List<Turn>> commits, List<Turn> loose, long basis) {
    /**
     * A turn of the session or of a subagent.
     *
     * @param place the index of the session's own turn that it is, or that it followed
     * @param exchange the index of the prompt that opens its exchange, or -1
     */
    public record Turn(UUID key, String sessionId, StoredTurn stored, int place, int exchange) {
        public static final Comparator<Turn> IN_ORDER = Comparator.comparingInt(Turn::place)
                .thenComparing(turn -> requireNonNullElse(turn.stored().time(), Instant.MIN))
                .thenComparingInt(turn -> turn.stored().index());
    }

    /** So many families share their queries and their runs of git. */
    private static final int AT_A_TIME = 32;

    private static final String TASK = "Reading conversations";

    public StoredSession root() {
        return members.getFirst();
    }

    /** Passes each of the families that some sessions belong to, with the ledger closed. It captures first. */
    public static void read(ReadView view, Supplier<Set<String>> sessions, Consumer<SessionTalk> reader) {
        CommitStories stories = new CommitStories(view);
        Links links = view.allLinks().links();
        List<CommitStories.Family> families = stories.familiesOf(List.of(), sessions.get());
        int done = 0;
        for (List<CommitStories.Family> some :
                families.stream().gather(Gatherers.windowFixed(AT_A_TIME)).toList()) {
            view.progress().report(TASK, done, families.size());
            for (SessionTalk talk :
                    view.ledger(ledger -> new Reading(view.repository(), ledger).of(some, stories, links))) {
                reader.accept(talk);
                view.progress().report(TASK, ++done, families.size());
            }
        }
    }

    private static final class Reading {
        private final Ledger ledger;
        private final Gate gate;
        private final Gate ofLooseTalk;
        private final OutgoingRows outgoing;

        Reading(Repository repository, Ledger ledger) {
            this.ledger = ledger;
            gate = new Gate(repository, ledger, CommitTurns.Use.PASSING_ON);
            ofLooseTalk = new Gate(repository, ledger, CommitTurns.Use.READING);
            outgoing = new OutgoingRows(repository, ledger);
        }

        List<SessionTalk> of(List<CommitStories.Family> families, CommitStories stories, Links links) {
            List<CommitStories.Family> asked = new ArrayList<>(families);
            for (CommitStories.Family family : families) {
                links.commitsOf(family.root().number())
                        .forEach(
                                commit -> asked.add(new CommitStories.Family(family.members(), List.of(commit.sha()))));
            }
            AsyncTask<List<CommitStories.Story>> telling = stories.start(asked, ledger);
            Map<String, SessionRows> rows = SessionRows.read(
                    ledger,
                    families.stream().flatMap(family -> family.ids().stream()).toList(),
                    SealedRows.Origin.THIS_CLONE);
            return telling.result().stream()
                    .collect(Collectors.groupingBy(
                            story -> story.family().root().id(), LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .stream()
                    .map(own -> of(own.getFirst(), own.subList(1, own.size()), rows))
                    .toList();
        }

        private SessionTalk of(
                CommitStories.Story whole, List<CommitStories.Story> commits, Map<String, SessionRows> rows) {
            BitSet prompts = new BitSet();
            BitSet loose = new BitSet();
            for (StoredTurn turn : whole.session().turns()) {
                prompts.set(turn.index(), turn.role() == Role.HUMAN);
                loose.set(turn.index());
            }
            Map<String, Set<Long>> passing = new LinkedHashMap<>();
            for (CommitStories.Story story : commits) {
                passing.put(story.family().commits().getFirst(), gate.passing(story, rows, _ -> false));
                // What was kept back from a commit is not sent as loose talk instead.
                loose.andNot(story.told());
            }
            WorkTimeline none = new WorkTimeline(whole.session().family(), prompts, Set.of(), Set.of());
            Set<Long> ofNoCommit = ofLooseTalk.passing(
                    new CommitStories.Story(whole.family(), whole.session(), loose, none, Set.of(), "", List.of()),
                    rows,
                    _ -> false);
            Set<Long> all = new HashSet<>(ofNoCommit);
            passing.values().forEach(all::addAll);
            Map<Long, Turn> turns = turnsOf(whole, rows, all, prompts);
            Function<Set<Long>, List<Turn>> inOrder = some -> some.stream()
                    .flatMap(identity -> Stream.ofNullable(turns.get(identity)))
                    .sorted(Turn.IN_ORDER)
                    .toList();
            Map<String, List<Turn>> byCommit = new LinkedHashMap<>();
            passing.forEach((commit, some) -> byCommit.put(commit, inOrder.apply(some)));
            String root = whole.family().root().id();
            return new SessionTalk(
                    whole.family().members(),
                    byCommit,
                    inOrder.apply(ofNoCommit).stream()
                            .filter(turn -> turn.sessionId().equals(root))
                            .toList(),
                    ledger.lastBatch());
        }

        /** By identity. A rewound turn is left out, since a note that had read it would be void. */
        private Map<Long, Turn> turnsOf(
                CommitStories.Story story, Map<String, SessionRows> rows, Set<Long> wanted, BitSet prompts) {
            Map<Long, Turn> turns = new HashMap<>();
            for (StoredSession member : story.family().members()) {
                SessionRows own = requireNonNull(rows.get(member.id()));
                BitSet rewound = Rewinds.of(own.of(Table.REWINDS)).turns();
                for (LedgerRow row : outgoing.of(
                        own,
                        each -> each.table() == Table.TURN_RECORDS && wanted.contains(each.identity()),
                        Set.of())) {
                    if (row.table() == Table.TURN_RECORDS
                            && !Redactor.isPlaceholder(row.content())
                            && !rewound.get(row.turnIndex())) {
                        int place = member.equals(story.family().root())
                                ? row.turnIndex()
                                : Math.max(0, story.session().turnAt(row.epochMillis()));
                        StoredTurn stored = new StoredTurn(
                                row.turnIndex(),
                                row.role(),
                                row.content(),
                                row.time().orElse(null),
                                false);
                        turns.put(
                                row.identity(),
                                new Turn(
                                        row.recordKey().orElseThrow(),
                                        member.id(),
                                        stored,
                                        place,
                                        prompts.previousSetBit(place)));
                    }
                }
            }
            return turns;
        }
    }
}
