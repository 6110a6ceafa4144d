package rekal.search.why;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.internal.hppc.LongHashSet;
import rekal.capture.git.History;
import rekal.capture.git.Patch;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.index.link.Attribution;
import rekal.index.link.Lines;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Works;

/**
 * Finds the turns of a session that led to some of its commits: from its previous commit to the end of the exchange that made
 * each. It goes by the turns that the edits and commands followed, so the clocks of git and of the agent need not agree.
 *
 * @param family the number of the session
 * @param turns its own, in order
 */
public record Reasoning(History history, Works works, int family, List<StoredTurn> turns) {
    /** The indexes of the turns behind the {@code wanted} among all the {@code commits} that the family is known to have made. {@code lost} are the turns at which it made some that git no longer has. */
    public BitSet behind(Collection<LinkedCommit> commits, Set<String> wanted, List<Integer> lost) {
        List<Works.Member> members = works.members().stream()
                .filter(member -> member.family() == family)
                .toList();
        Map<String, LinkedCommit> own = new LinkedHashMap<>();
        commits.stream()
                .filter(commit -> commit.of(family).isPresent())
                .forEach(commit -> own.put(commit.sha(), commit));
        BitSet ends = new BitSet();
        members.forEach(member -> member.work()
                .commands()
                .forEach(command -> ends.set(turnOf(member.number(), command.turn(), command.time()))));
        lost.forEach(ends::set);
        BitSet anchors = new BitSet();
        Map<BitSet, BitSet> unwanted = new HashMap<>();
        history.patches(List.copyOf(own.keySet()), patch -> {
            BitSet edits =
                    edits(patch, requireNonNull(own.get(patch.sha())).of(family).orElseThrow(), members);
            BitSet found = (BitSet) edits.clone();
            members.forEach(member -> member.work().commands().stream()
                    .filter(command -> Attribution.made(command, patch))
                    .forEach(command -> found.set(turnOf(member.number(), command.turn(), command.time()))));
            ends.set(found.length() - 1);
            (wanted.contains(patch.sha()) ? anchors : unwanted.computeIfAbsent(edits, _ -> new BitSet())).or(found);
        });
        // A commit whose every edit is in a wanted one was only amended, rebased or squashed.
        BitSet others = new BitSet();
        unwanted.entrySet().stream()
                .filter(commit -> !commit.getKey().stream().allMatch(anchors::get))
                .map(Map.Entry::getValue)
                .forEach(others::or);

        BitSet prompts = new BitSet();
        turns.stream().filter(turn -> turn.role() == Role.HUMAN).forEach(turn -> prompts.set(turn.index()));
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
        return next >= 0
                ? next
                : Math.max(turn, turns.isEmpty() ? 0 : turns.getLast().index()) + 1;
    }

    /** The turns after which the family wrote a commit's lines. */
    private BitSet edits(Patch patch, LinkedCommit.Link link, List<Works.Member> members) {
        BitSet anchors = new BitSet();
        anchors.set(turnOf(link.member(), link.turn(), link.time()));
        Works own = new Works(works.version(), members);
        for (Patch.FilePatch file : patch.files()) {
            LongHashSet added = new LongHashSet();
            file.added().forEach(line -> added.add(Hashes.text(line)));
            LongHashSet telling = new LongHashSet();
            file.added().stream()
                    .filter(line -> Lines.weight(line) == 1)
                    .forEach(line -> telling.add(Hashes.text(line)));
            own.writersOf(telling).values().stream()
                    .flatMap(writers -> Attribution.nearest(
                            writers.reversed().stream()
                                    .filter(writer -> writer.edit().path().equals(file.path())
                                            && writer.edit().time() < patch.committed() + Attribution.SECOND),
                            patch.authored())
                            .stream())
                    .distinct()
                    .filter(writer -> writer.edit().time() > link.time()
                            || Arrays.stream(writer.edit().lines())
                                                    .filter(added::contains)
                                                    .count()
                                            * 2
                                    > writer.edit().lines().length)
                    .forEach(writer -> anchors.set(turnOf(
                            writer.member().number(),
                            writer.edit().turn(),
                            writer.edit().time())));
        }
        return anchors;
    }

    private int turnOf(int member, int turn, long time) {
        return member == family ? turn : Math.max(0, turnAt(time));
    }

    /** The session's last turn up to a time in epoch milliseconds, or -1. It places what a subagent says and does. */
    public int turnAt(long time) {
        return turns.reversed().stream()
                .filter(turn -> turn.time() != null && turn.time().toEpochMilli() <= time)
                .findFirst()
                .map(StoredTurn::index)
                .orElse(-1);
    }
}
