package rekal.index.link;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import rekal.capture.store.CacheFile;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.index.lucene.ListCodec;

/** Keeps a store's {@link Links}. Raise the format with any change to the layout or to {@link Attribution}. */
public record LinksFile(Store store) {
    private static final int FORMAT = 8;

    private CacheFile file() {
        return new CacheFile(store.links(), FORMAT);
    }

    /** Changes whenever the file does. */
    public String stamp() {
        return Store.stamp(file().path());
    }

    /** Also deletes what is known of the sessions' lines, which is derived from the links. */
    public void delete() {
        List.of(file().path(), store.survival(), store.landed()).forEach(SafeFiles::delete);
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
        out.writeSetOfStrings(links.partial().commits());
        out.writeString(links.partial().packs());
        ListCodec.write(out, links.backlog().unread(), out::writeString);
        ListCodec.write(out, links.backlog().unsettled(), out::writeString);
        out.writeInt(links.backlog().total());
        ListCodec.write(out, links.seen(), seen -> {
            out.writeLong(seen.key());
            out.writeVInt(seen.family());
            out.writeVInt(seen.edits());
            out.writeVInt(seen.commands());
        });
        ListCodec.write(out, links.commits().values(), commit -> write(commit, out));
        ListCodec.write(out, links.undone().entrySet(), revert -> {
            out.writeString(revert.getKey());
            ListCodec.write(out, revert.getValue().entrySet(), family -> {
                out.writeVInt(family.getKey());
                out.writeInt(Float.floatToIntBits(family.getValue()));
            });
        });
        ListCodec.write(out, links.moves().entrySet(), move -> {
            out.writeString(move.getKey());
            out.writeSetOfStrings(move.getValue());
        });
        ListCodec.write(out, links.changes().entrySet(), commit -> {
            out.writeString(commit.getKey());
            commit.getValue().write(out);
        });
    }

    private static void write(LinkedCommit commit, DataOutput out) throws IOException {
        out.writeString(commit.sha());
        out.writeLong(commit.authored());
        out.writeLong(commit.committed());
        out.writeLong(commit.fingerprint());
        ListCodec.write(out, commit.files(), out::writeString);
        ListCodec.write(out, commit.respelt().entrySet(), line -> {
            out.writeInt(line.getKey());
            out.writeInt(line.getValue());
        });
        ListCodec.write(out, commit.links(), link -> {
            out.writeVInt(link.family());
            out.writeVInt(link.evidence().stream()
                    .mapToInt(kind -> 1 << kind.ordinal())
                    .sum());
            out.writeInt(Float.floatToIntBits(link.lines()));
            out.writeVInt(link.member());
            out.writeVInt(link.turn());
            out.writeLong(link.time());
        });
    }

    private static Links read(DataInput in) throws IOException {
        return new Links(
                in.readString(),
                new TreeSet<>(in.readSetOfStrings()),
                in.readString(),
                new Links.PartialCommits(in.readSetOfStrings(), in.readString()),
                new LinkBacklog(ListCodec.read(in, in::readString), ListCodec.read(in, in::readString), in.readInt()),
                ListCodec.read(
                        in, () -> new Links.SeenWork(in.readLong(), in.readVInt(), in.readVInt(), in.readVInt())),
                ListCodec.readMap(in, () -> {
                    LinkedCommit commit = readCommit(in);
                    return Map.entry(commit.sha(), commit);
                }),
                ListCodec.readMap(in, () -> Map.entry(in.readString(), readWeights(in))),
                ListCodec.readMap(in, () -> Map.entry(in.readString(), new TreeSet<>(in.readSetOfStrings()))),
                ListCodec.readMap(in, () -> Map.entry(in.readString(), LineChanges.read(in))));
    }

    private static Map<Integer, Float> readWeights(DataInput in) throws IOException {
        return ListCodec.readMap(in, () -> Map.entry(in.readVInt(), Float.intBitsToFloat(in.readInt())));
    }

    private static LinkedCommit readCommit(DataInput in) throws IOException {
        return new LinkedCommit(
                in.readString(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                ListCodec.read(in, in::readString),
                ListCodec.readMap(in, () -> Map.entry(in.readInt(), in.readInt())),
                ListCodec.read(in, () -> readLink(in)));
    }

    private static LinkedCommit.Link readLink(DataInput in) throws IOException {
        int family = in.readVInt();
        int kinds = in.readVInt();
        Set<Evidence> evidence = EnumSet.allOf(Evidence.class);
        evidence.removeIf(kind -> (kinds >> kind.ordinal() & 1) == 0);
        float lines = Float.intBitsToFloat(in.readInt());
        return new LinkedCommit.Link(family, evidence, lines, in.readVInt(), in.readVInt(), in.readLong());
    }
}
