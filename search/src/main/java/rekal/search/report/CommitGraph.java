package rekal.search.report;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import org.apache.lucene.util.ArrayUtil;
import rekal.capture.git.Git;
import rekal.capture.git.HistoryView;
import rekal.capture.git.Repository;
import rekal.capture.session.Hashes;
import rekal.capture.store.CacheFile;
import rekal.capture.store.Store;

/** The commits that HEAD has reached so far, by number. It is kept, so that git walks only those that are new. */
public final class CommitGraph {
    private record Waiting(int commit, long time, int arrival) {}

    private static final int FORMAT = 1;

    /** The graph is saved only after so many new commits: git lists fewer faster than a long history is written. */
    private static final int UNSAVED = 100;

    private static final HexFormat HEX = HexFormat.of();

    /** The grafts, replacements and shallow ends that were in effect. They change which parents git shows. */
    private final String grafts;

    private final LongArrayList ids = new LongArrayList();
    private final CommitNumbers numbers = new CommitNumbers(ids);
    private final LongArrayList times = new LongArrayList();
    private final LongArrayList authors = new LongArrayList();
    private final IntArrayList parents = new IntArrayList();

    /** Where each commit's parents start, and then where the last one's end. */
    private final IntArrayList firstParents = IntArrayList.from(0);

    private final Columns columns = new Columns(List.of(ids, times, authors), List.of(parents, firstParents));
    private byte[] hashes = new byte[0];
    private String head = "";

    private CommitGraph(String grafts) {
        this.grafts = grafts;
    }

    /** The saved graph, extended by all that {@code head} reaches. An unborn branch has an empty head. */
    public static CommitGraph upTo(String head, Repository repository) {
        Git git = repository.git();
        String grafts = new HistoryView(repository).parentage();
        CacheFile file = new CacheFile(Store.of(repository).commitGraph(), FORMAT);
        CommitGraph graph = file.read(CommitGraph::read)
                .filter(kept -> kept.grafts.equals(grafts))
                .orElseGet(() -> new CommitGraph(grafts));
        if (head.isEmpty() || graph.numbers.of(idOf(head)) >= 0) {
            return graph;
        }
        int known = graph.times.size();
        // git may have pruned the last head.
        graph.add(
                head,
                git.require(
                                "rev-list",
                                "--ignore-missing",
                                "--format=%H %ct %P%x00%an <%ae>",
                                head,
                                graph.head.isEmpty() ? head : "^" + graph.head,
                                "--")
                        .lines());
        if (graph.times.size() - known > Math.min(known / 2, UNSAVED)) {
            file.write(graph::write);
        }
        return graph;
    }

    /** The first 64 bits of a hash, which tell the commits of one repository apart. Zero if it is no hash. */
    public static long idOf(String sha) {
        try {
            return HexFormat.fromHexDigitsToLong(sha, 0, 2 * Long.BYTES);
        } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
            return 0;
        }
    }

    private void add(String newHead, List<String> lines) {
        head = newHead;
        List<String[]> added = new ArrayList<>();
        for (String line : lines) {
            int author = line.indexOf('\0');
            if (author > 0 && numbers.of(idOf(line)) < 0) {
                String[] fields = line.substring(0, author).split(" ", -1);
                hashes = ArrayUtil.grow(hashes, (times.size() + 1) * width());
                System.arraycopy(HEX.parseHex(fields[0]), 0, hashes, times.size() * width(), width());
                ids.add(idOf(line));
                // git prints nothing for a date that it cannot read.
                times.add(fields[1].isEmpty() ? 0 : Long.parseUnsignedLong(fields[1]));
                authors.add(Hashes.text(line.substring(author)));
                added.add(fields);
            }
        }
        for (String[] fields : added) {
            Arrays.stream(fields, 2, fields.length)
                    .mapToInt(parent -> numbers.of(idOf(parent)))
                    .filter(parent -> parent >= 0)
                    .forEach(parents::add);
            firstParents.add(parents.size());
        }
    }

    private int width() {
        return head.length() / 2;
    }

    public String sha(int commit) {
        return HEX.formatHex(hashes, commit * width(), (commit + 1) * width());
    }

    public long id(int commit) {
        return ids.get(commit);
    }

    IntStream parentsOf(int commit) {
        return IntStream.range(firstParents.get(commit), firstParents.get(commit + 1))
                .map(parents::get);
    }

    /** The same for all commits whose authors have one name and address. */
    public long author(int commit) {
        return authors.get(commit);
    }

    /** What a commit reaches, in the order of {@code git rev-list --date-order}. */
    public int[] ancestry(String sha) {
        int start = numbers.of(idOf(sha));
        int[] children = countChildren(start);
        IntArrayList order = new IntArrayList();
        PriorityQueue<Waiting> ready = new PriorityQueue<>(
                Comparator.comparingLong((Waiting next) -> -next.time()).thenComparingInt(Waiting::arrival));
        int arrivals = 0;
        for (Waiting next = new Waiting(start, 0, 0); next != null; next = ready.poll()) {
            order.add(next.commit());
            for (int at = firstParents.get(next.commit()); at < firstParents.get(next.commit() + 1); at++) {
                int parent = parents.get(at);
                if (--children[parent] == 0) {
                    ready.add(new Waiting(parent, times.get(parent), arrivals++));
                }
            }
        }
        return order.toArray();
    }

    private int[] countChildren(int start) {
        int[] children = new int[times.size()];
        IntArrayList open = IntArrayList.from(start);
        while (!open.isEmpty()) {
            int commit = open.removeLast();
            for (int at = firstParents.get(commit); at < firstParents.get(commit + 1); at++) {
                if (children[parents.get(at)]++ == 0) {
                    open.add(parents.get(at));
                }
            }
        }
        return children;
    }

    private void write(DataOutput out) throws IOException {
        out.writeString(grafts);
        out.writeString(head);
        out.writeVInt(times.size());
        out.writeBytes(hashes, times.size() * width());
        columns.write(out);
    }

    private static CommitGraph read(DataInput in) throws IOException {
        CommitGraph graph = new CommitGraph(in.readString());
        graph.head = in.readString();
        int count = in.readVInt();
        graph.hashes = new byte[(count + UNSAVED) * graph.width()];
        in.readBytes(graph.hashes, 0, count * graph.width());

        graph.columns.read(in);
        return graph;
    }
}
