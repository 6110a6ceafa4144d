package rekal.index.lucene;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The sessions of a snapshot by number, and which of them are subagents of which. */
public final class Families {
    /** How many levels of subagents are followed. The limit also ends a cycle in damaged input. */
    private static final int MAX_DEPTH = 16;

    private final int[] documents;
    private final int[] roots;
    private final long[] ended;

    private Families(int[] documents, int[] roots, long[] ended) {
        this.documents = documents;
        this.roots = roots;
        this.ended = ended;
    }

    public int size() {
        return documents.length;
    }

    /** The number of the session's own document. */
    public int document(int session) {
        return documents[session];
    }

    /** The session that a subagent works for, or the session itself. */
    public int root(int session) {
        return roots[session];
    }

    /** A session, then the subagents that work for it. */
    public List<Integer> group(int session) {
        return IntStream.concat(
                        IntStream.of(session),
                        IntStream.range(0, roots.length).filter(other -> other != session && roots[other] == session))
                .boxed()
                .toList();
    }

    /** The {@link #group} of every session that is no subagent. */
    public List<List<Integer>> groups() {
        Map<Integer, List<Integer>> groups = new LinkedHashMap<>();
        for (int session = 0; session < roots.length; session++) {
            List<Integer> group = groups.computeIfAbsent(roots[session], _ -> new ArrayList<>());
            group.add(roots[session] == session ? 0 : group.size(), session);
        }
        return List.copyOf(groups.values());
    }

    /** When the session last said or did something, in epoch milliseconds. */
    public long ended(int session) {
        return ended[session];
    }

    static final class Builder {
        private record Member(int number, int document, long parentKey, long ended) {}

        private final Map<Long, Member> members = new HashMap<>();

        void add(Segment segment, int doc, int base) {
            members.put(
                    segment.key(doc),
                    new Member(segment.session(doc), base + doc, segment.first(doc), segment.last(doc)));
        }

        Families build() {
            int size = members.size();
            Families families = new Families(new int[size], new int[size], new long[size]);
            for (Member member : members.values()) {
                Member root = member;
                for (int depth = 0; depth < MAX_DEPTH && members.containsKey(root.parentKey()); depth++) {
                    root = members.get(root.parentKey());
                }
                families.documents[member.number()] = member.document();
                families.roots[member.number()] =
                        members.containsKey(root.parentKey()) ? member.number() : root.number();
                families.ended[member.number()] = member.ended();
            }
            return families;
        }
    }
}
