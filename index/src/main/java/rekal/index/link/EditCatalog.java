package rekal.index.link;

import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import rekal.capture.ledger.CodeChanges;
import rekal.index.lucene.IndexSnapshot;

/**
 * What every session of a snapshot did to the code. It stays valid after the snapshot is closed.
 *
 * @param version names the ledger's state
 */
public record EditCatalog(String version, List<Member> members) {
    /** A session; {@code key} is the hash of its id. */
    public record Member(int number, int family, long key, CodeChanges work) {}

    /** An edit, and who made it. */
    public record Authored(Member member, CodeChanges.Edit edit) {
        /** A link that rests on this edit. */
        public LinkedCommit.Link link(Set<Evidence> evidence, float lines) {
            return new LinkedCommit.Link(member.family(), evidence, lines, member.number(), edit.turn(), edit.time());
        }
    }

    public static EditCatalog of(IndexSnapshot snapshot) throws IOException {
        List<Integer> all =
                IntStream.range(0, snapshot.families().size()).boxed().toList();
        return new EditCatalog(snapshot.version(), members(snapshot, all));
    }

    public static List<Member> members(IndexSnapshot snapshot, List<Integer> numbers) throws IOException {
        List<Member> members = new ArrayList<>();
        for (int number : numbers) {
            members.add(member(snapshot, number));
        }
        return members;
    }

    public static Member member(IndexSnapshot snapshot, int number) throws IOException {
        return new Member(number, snapshot.families().root(number), snapshot.key(number), snapshot.work(number));
    }

    /** The edits that wrote each of some lines. A line that none wrote has no entry. */
    public Map<Long, List<Authored>> writersOf(LongHashSet lines) {
        Map<Long, List<Authored>> writers = new HashMap<>();
        for (Member member : lines.isEmpty() ? List.<Member>of() : members) {
            for (CodeChanges.Edit edit : member.work().edits()) {
                Authored authored = new Authored(member, edit);
                for (long line : edit.lines()) {
                    if (lines.contains(line)) {
                        List<Authored> edits = writers.computeIfAbsent(line, _ -> new ArrayList<>(2));
                        if (edits.isEmpty() || !edits.getLast().equals(authored)) {
                            edits.add(authored);
                        }
                    }
                }
            }
        }
        return writers;
    }

    /** The edits of each of some files. */
    public Map<String, List<Authored>> editsOf(Set<String> paths) {
        Map<String, List<Authored>> edits = new HashMap<>();
        for (Member member : paths.isEmpty() ? List.<Member>of() : members) {
            for (CodeChanges.Edit edit : member.work().edits()) {
                if (paths.contains(edit.path())) {
                    edits.computeIfAbsent(edit.path(), _ -> new ArrayList<>()).add(new Authored(member, edit));
                }
            }
        }
        return edits;
    }
}
