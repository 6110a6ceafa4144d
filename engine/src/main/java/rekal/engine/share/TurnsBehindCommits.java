package rekal.engine.share;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.History;
import rekal.capture.git.Patch;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.engine.share.WorkTimeline.Step;
import rekal.index.link.Attribution;
import rekal.index.link.CommitCommands;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineVariants;
import rekal.index.link.LineWeights;
import rekal.index.link.LinkedCommit;

/**
 * Finds the turns of a session that led to some of its commits: from its previous commit to the end of the exchange that made
 * each. It goes by the turns that the edits and commands followed, so the clocks of git and of the agent need not agree.
 */
final class TurnsBehindCommits {
    /**
     * What a family did for one commit.
     *
     * @param edits those that were made for it
     * @param touching those that wrote any of its lines, if only a few
     * @param words the commit's message and paths, and the first of its lines
     */
    private record Part(Set<Step> edits, Set<Step> touching, Set<Step> commands, String subject, String words) {
        Set<Step> steps() {
            return Stream.concat(edits.stream(), commands.stream()).collect(Collectors.toSet());
        }
    }

    /** Enough to tell what a small commit is about. A larger one's exchanges say so themselves. */
    private static final int MOST_LINES = 20;

    private final int family;
    private final List<StoredTurn> turns;
    private final EditCatalog own;
    private final CommitCommands commitCommands;
    private final Map<String, Part> parts = new LinkedHashMap<>();

    /**
     * @param family the number of the session
     * @param turns its own, in order
     */
    TurnsBehindCommits(History history, EditCatalog catalog, int family, List<StoredTurn> turns) {
        this.family = family;
        this.turns = turns;
        own = new EditCatalog(
                catalog.version(),
                catalog.members().stream()
                        .filter(member -> member.family() == family)
                        .toList());
        commitCommands = new CommitCommands(history.repository(), own.members());
    }

    int family() {
        return family;
    }

    List<StoredTurn> turns() {
        return turns;
    }

    /** Takes note of a commit that the family made. It must hear of all that are known. */
    void add(Patch patch, LinkedCommit.Link link) {
        parts.put(patch.sha(), part(patch, link));
    }

    /** What led to the family's commits. {@code lost} are the turns at which it made commits that git no longer has. */
    CommitStories.Story story(CommitStories.Family asked, List<Integer> lost) {
        Set<String> wanted = Set.copyOf(asked.commits());
        List<Step> commands = commands(_ -> true);
        BitSet ends = ends(lost);
        BitSet anchors = new BitSet();
        Set<Step> ours = new HashSet<>();
        List<Part> unwanted = new ArrayList<>();
        parts.forEach((commit, part) -> {
            if (wanted.contains(commit)) {
                anchors.or(turnsOf(part.steps()));
                ours.addAll(part.steps());
                ours.addAll(part.touching());
            } else {
                unwanted.add(part);
            }
        });
        // A commit whose every edit is in a wanted one was only amended, rebased or squashed.
        BitSet others = new BitSet();
        unwanted.stream()
                .filter(part -> !part.edits().stream().map(Step::turn).allMatch(anchors::get))
                .forEach(part -> others.or(turnsOf(part.steps())));
        BitSet prompts = prompts();
        BitSet behind = stretches(prompts, anchors, ends, others);
        WorkTimeline steps = steps(prompts, ours, unwanted, commands);
        turns.stream()
                .filter(turn -> behind.get(turn.index()) && !anchors.get(turn.index()) && !prompts.get(turn.index()))
                .filter(turn -> turn.time() != null
                        && steps.isForAnother(family, turn.index(), turn.time().toEpochMilli()))
                .forEach(turn -> behind.clear(turn.index()));
        List<Part> told = parts.entrySet().stream()
                .filter(part -> wanted.contains(part.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        return new CommitStories.Story(
                asked,
                this,
                behind,
                steps,
                told.stream().map(Part::subject).collect(Collectors.toSet()),
                told.stream().map(Part::words).collect(Collectors.joining("\n")),
                lost);
    }

    /** The turns of a story, and all others but those that led to a commit which is not among its own. */
    BitSet withTheRest(CommitStories.Story story) {
        BitSet ends = ends(story.lost());
        BitSet others = story.timeline().otherTurns();
        // A command may have made a commit that this clone has never had.
        commands(_ -> true).stream()
                .map(Step::turn)
                .filter(turn -> !story.told().get(turn))
                .forEach(others::set);
        // Every session is captured at a commit. One that git no longer has can only be this one's if it had edited.
        own.members()
                .forEach(member -> member.work().edits().stream()
                        .map(edit ->
                                step(member.number(), edit.turn(), edit.time()).turn())
                        .map(turn -> ends.nextSetBit(Math.max(0, turn)))
                        .filter(story.lost()::contains)
                        .forEach(others::set));
        BitSet told = new BitSet();
        turns.forEach(turn -> told.set(turn.index()));
        told.andNot(stretches(prompts(), others, ends, new BitSet()));
        told.or(story.told());
        return told;
    }

    /** The last turn behind each of the family's commits. */
    private BitSet ends(List<Integer> lost) {
        BitSet ends = turnsOf(commands(_ -> true));
        lost.forEach(ends::set);
        parts.values().forEach(part -> ends.set(turnsOf(part.steps()).length() - 1));
        return ends;
    }

    private BitSet prompts() {
        BitSet prompts = new BitSet();
        turns.stream().filter(turn -> turn.role() == Role.HUMAN).forEach(turn -> prompts.set(turn.index()));
        return prompts;
    }

    private WorkTimeline steps(BitSet prompts, Set<Step> ours, List<Part> unwanted, List<Step> commands) {
        Set<Step> wanted = new HashSet<>(ours);
        Set<Step> others = new HashSet<>();
        unwanted.forEach(part -> (ours.containsAll(part.edits()) ? wanted : others).addAll(part.steps()));
        // A command whose commit git does not have may have been squashed into a wanted one, if that has its edits.
        long previous = Long.MIN_VALUE;
        for (Step command : commands) {
            long since = previous;
            if (!wanted.contains(command) && !others.contains(command)) {
                (ours.stream().anyMatch(step -> step.time() > since && step.time() <= command.time()) ? wanted : others)
                        .add(command);
            }
            previous = command.time();
        }
        return new WorkTimeline(family, prompts, wanted, others);
    }

    private BitSet stretches(BitSet prompts, BitSet anchors, BitSet ends, BitSet others) {
        BitSet behind = new BitSet();
        anchors.stream().forEach(anchor -> {
            int previous = ends.previousSetBit(anchor - 1);
            int prompt = prompts.nextSetBit(previous + 1);
            behind.set(
                    previous >= 0 && prompt >= 0 && prompt <= anchor ? prompt : previous + 1,
                    endOfExchange(prompts, anchor));
        });
        // Work on another commit may lie in between, or follow within the exchange.
        others.stream().forEach(other -> {
            int end = endOfExchange(prompts, other);
            int last = anchors.previousSetBit(end - 1);
            if (last < other) {
                behind.clear(Math.max(last + 1, prompts.previousSetBit(other)), end);
            }
        });
        return behind;
    }

    private int endOfExchange(BitSet prompts, int turn) {
        int next = prompts.nextSetBit(turn + 1);
        int last = turns.isEmpty() ? 0 : turns.getLast().index();
        return next >= 0 ? next : Math.max(turn, last) + 1;
    }

    private static BitSet turnsOf(Collection<Step> steps) {
        BitSet turns = new BitSet();
        steps.forEach(step -> turns.set(step.turn()));
        return turns;
    }

    /** Oldest first. */
    private List<Step> commands(Predicate<CodeChanges.CommitCommand> chosen) {
        return own.members().stream()
                .flatMap(member -> member.work().commands().stream()
                        .filter(chosen)
                        .map(command -> step(member.number(), command.turn(), command.time())))
                .sorted(Comparator.comparingLong(Step::time))
                .toList();
    }

    private Part part(Patch patch, LinkedCommit.Link link) {
        Set<Step> edits = new HashSet<>(Set.of(step(link.member(), link.turn(), link.time())));
        Set<Step> touching = new HashSet<>();

        for (Patch.FilePatch file : patch.files()) {
            LongHashSet added = new LongHashSet();
            LongHashSet telling = new LongHashSet();
            for (String line : file.added()) {
                long[] spellings = LineVariants.hashes(file.path(), line).toArray();
                added.addAll(spellings);
                if (LineWeights.weight(line) == 1) {
                    telling.addAll(spellings);
                }
            }
            own.writersOf(telling).values().stream()
                    .flatMap(writers -> Attribution.nearest(
                            writers.reversed().stream()
                                    .filter(writer -> writer.edit().path().equals(file.path())
                                            && writer.edit().time() < patch.committed() + Attribution.SECOND),
                            patch.authored())
                            .stream())
                    .distinct()
                    .forEach(writer -> {
                        CodeChanges.Edit edit = writer.edit();
                        boolean madeForIt = edit.time() > link.time()
                                || Arrays.stream(edit.lines())
                                                        .filter(added::contains)
                                                        .count()
                                                * 2
                                        > edit.lines().length;
                        (madeForIt ? edits : touching).add(step(writer.member().number(), edit.turn(), edit.time()));
                    });
        }
        return new Part(
                edits,
                touching,
                commandsThatMade(
                        patch, Stream.concat(edits.stream(), touching.stream()).collect(Collectors.toSet())),
                patch.subject(),
                wordsOf(patch));
    }

    /**
     * Several commands may fit a commit by their subject, such as "wip", when git no longer has the hashes that they printed.
     * Then one that committed only other edits is not this commit's.
     */
    private Set<Step> commandsThatMade(Patch patch, Set<Step> written) {
        Set<Step> fitting = new HashSet<>(commands(command -> commitCommands.made(command, patch)));
        if (fitting.size() < 2) {
            return fitting;
        }
        List<Step> certain =
                commands(command -> !command.hash().isEmpty() && patch.sha().startsWith(command.hash()));
        List<Step> edits = own.members().stream()
                .flatMap(member ->
                        member.work().edits().stream().map(edit -> step(member.number(), edit.turn(), edit.time())))
                .toList();
        long previous = Long.MIN_VALUE;
        for (Step command : commands(_ -> true)) {
            long since = previous;
            if (fitting.contains(command) && !certain.contains(command)) {
                List<Step> committed = edits.stream()
                        .filter(edit -> edit.time() > since && edit.time() <= command.time())
                        .toList();
                if (!committed.isEmpty() && Collections.disjoint(committed, written)) {
                    fitting.remove(command);
                }
            }
            previous = command.time();
        }
        return fitting;
    }

    private static String wordsOf(Patch patch) {
        Stream<String> paths = patch.files().stream().map(Patch.FilePatch::path);
        Stream<String> lines = patch.files().stream().flatMap(file -> file.added().stream());
        return Stream.of(Stream.of(patch.subject(), patch.body()), paths.limit(MOST_LINES), lines.limit(MOST_LINES))
                .flatMap(words -> words)
                .collect(Collectors.joining("\n"));
    }

    private Step step(int member, int turn, long time) {
        return new Step(member, member == family ? turn : Math.max(0, turnAt(time)), time);
    }

    /** The session's last turn up to a time in epoch milliseconds, or -1. It places what a subagent says and does. */
    int turnAt(long time) {
        return turns.reversed().stream()
                .filter(turn -> turn.time() != null && turn.time().toEpochMilli() <= time)
                .findFirst()
                .map(StoredTurn::index)
                .orElse(-1);
    }
}
