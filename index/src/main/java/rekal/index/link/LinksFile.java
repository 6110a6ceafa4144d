package rekal.index.link;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import org.apiguardian.api.API;
import rekal.capture.store.CacheFile;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/** Keeps a store's {@link Links}. Raise the format with any change to the layout or to {@link Attribution}. */
@API(status = INTERNAL)
public record LinksFile(Store store) {
    private static final int FORMAT = 6;

    private CacheFile file() {
        return new CacheFile(store.links(), FORMAT);
    }

    /** Changes whenever the file does. */
    public String stamp() {
        return Store.stamp(file().path());
    }

    /** Deletes the counts that rest on the links too. */
    public void delete() {
        List.of(file().path(), Survival.fileOf(store).path()).forEach(SafeFiles::delete);
    }

    public Links read() {
        return file().read(LinksFile::read).orElseGet(Links::none);
    }

    public void write(Links links) {
        file().write(out -> write(links, out));
    }

    private static void write(Links links, DataOutput out) throws IOException {
        out.writeString(links.version());
        out.writeSetOfStrings(links.tips());
        out.writeString(links.view());
        out.writeSetOfStrings(links.lacking().commits());
        out.writeString(links.lacking().packs());
        write(links.backlog().unread(), out);
        write(links.backlog().unsettled(), out);
        out.writeInt(links.backlog().total());
        out.writeVInt(links.seen().size());
        for (Links.Seen seen : links.seen()) {
            out.writeLong(seen.key());
            out.writeVInt(seen.family());
            out.writeVInt(seen.edits());
            out.writeVInt(seen.commands());
        }
        out.writeVInt(links.commits().size());
        for (LinkedCommit commit : links.commits().values()) {
            write(commit, out);
        }
        out.writeVInt(links.undone().size());
        for (Map.Entry<String, Map<Integer, Float>> revert : links.undone().entrySet()) {
            out.writeString(revert.getKey());
            out.writeVInt(revert.getValue().size());
            for (Map.Entry<Integer, Float> family : revert.getValue().entrySet()) {
                out.writeVInt(family.getKey());
                out.writeInt(Float.floatToIntBits(family.getValue()));
            }
        }
        out.writeVInt(links.moves().size());
        for (Map.Entry<String, Set<String>> move : links.moves().entrySet()) {
            out.writeString(move.getKey());
            out.writeSetOfStrings(move.getValue());
        }
    }

    private static void write(LinkedCommit commit, DataOutput out) throws IOException {
        out.writeString(commit.sha());
        out.writeLong(commit.authored());
        out.writeLong(commit.committed());
        out.writeLong(commit.fingerprint());
        out.writeSetOfStrings(new LinkedHashSet<>(commit.files()));
        out.writeVInt(commit.respelt().size());
        for (Map.Entry<Integer, Integer> line : commit.respelt().entrySet()) {
            out.writeInt(line.getKey());
            out.writeInt(line.getValue());
        }
        out.writeVInt(commit.links().size());
        for (LinkedCommit.Link link : commit.links()) {
            out.writeVInt(link.family());
            out.writeVInt(link.evidence().stream()
                    .mapToInt(kind -> 1 << kind.ordinal())
                    .sum());
            out.writeInt(Float.floatToIntBits(link.lines()));
            out.writeVInt(link.member());
            out.writeVInt(link.turn());
            out.writeLong(link.time());
        }
    }

    private static void write(List<String> commits, DataOutput out) throws IOException {
        out.writeVInt(commits.size());
        for (String sha : commits) {
            out.writeString(sha);
        }
    }

    private static List<String> readList(DataInput in) throws IOException {
        List<String> commits = new ArrayList<>();
        for (int count = in.readVInt(); count > 0; count--) {
            commits.add(in.readString());
        }
        return commits;
    }

    private static Links read(DataInput in) throws IOException {
        Links links = new Links(
                in.readString(),
                new TreeSet<>(in.readSetOfStrings()),
                in.readString(),
                new Links.Lacking(in.readSetOfStrings(), in.readString()),
                new ArrayList<>(),
                new LinkedHashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                new LinkBacklog(readList(in), readList(in), in.readInt()));
        for (int count = in.readVInt(); count > 0; count--) {
            links.seen().add(new Links.Seen(in.readLong(), in.readVInt(), in.readVInt(), in.readVInt()));
        }
        for (int count = in.readVInt(); count > 0; count--) {
            LinkedCommit commit = readCommit(in);
            links.commits().put(commit.sha(), commit);
        }
        for (int count = in.readVInt(); count > 0; count--) {
            Map<Integer, Float> families = new HashMap<>();
            links.undone().put(in.readString(), families);
            for (int left = in.readVInt(); left > 0; left--) {
                families.put(in.readVInt(), Float.intBitsToFloat(in.readInt()));
            }
        }
        for (int count = in.readVInt(); count > 0; count--) {
            links.moves().put(in.readString(), new TreeSet<>(in.readSetOfStrings()));
        }
        return links;
    }

    private static LinkedCommit readCommit(DataInput in) throws IOException {
        LinkedCommit commit = new LinkedCommit(
                in.readString(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                new ArrayList<>(),
                new HashMap<>(),
                new ArrayList<>());
        for (int count = in.readVInt(); count > 0; count--) {
            commit.files().add(in.readString());
        }
        for (int count = in.readVInt(); count > 0; count--) {
            commit.respelt().put(in.readInt(), in.readInt());
        }
        for (int count = in.readVInt(); count > 0; count--) {
            int family = in.readVInt();
            int kinds = in.readVInt();
            Set<Evidence> evidence = EnumSet.allOf(Evidence.class);
            evidence.removeIf(kind -> (kinds >> kind.ordinal() & 1) == 0);
            commit.links()
                    .add(new LinkedCommit.Link(
                            family,
                            evidence,
                            Float.intBitsToFloat(in.readInt()),
                            in.readVInt(),
                            in.readVInt(),
                            in.readLong()));
        }
        return commit;
    }
}
