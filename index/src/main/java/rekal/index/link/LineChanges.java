package rekal.index.link;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import rekal.index.lucene.ListCodec;

/**
 * What one commit did to lines that sessions wrote, or that such lines have turned into. A line is given by {@link #idOf}.
 *
 * @param time the committer's, in epoch milliseconds
 * @param removed by path, the lines that it took out with nothing alike in their place
 * @param restored by path, the lines that it added and an earlier commit had removed
 */
public record LineChanges(long time, Map<String, int[]> removed, Map<String, int[]> restored, List<Rewrite> rewrites) {
    /** Lines that were moved to another file or touched up. Each of {@code before} became the same place of {@code after}. */
    public record Rewrite(String from, String to, int[] before, int[] after) {}

    /** A line's hash, cut to 32 bits. That is enough, since lines are compared only within a file. */
    public static int idOf(long hash) {
        return (int) hash;
    }

    /** The files whose lines it took away or brought back. */
    public Stream<String> paths() {
        return Stream.of(
                        removed.keySet().stream(),
                        restored.keySet().stream(),
                        rewrites.stream().map(Rewrite::from))
                .flatMap(Function.identity())
                .distinct();
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(time);
        for (Map<String, int[]> files : List.of(removed, restored)) {
            ListCodec.write(out, files.entrySet(), file -> {
                out.writeString(file.getKey());
                ListCodec.writeInts(out, file.getValue());
            });
        }
        ListCodec.write(out, rewrites, rewrite -> {
            out.writeString(rewrite.from());
            out.writeString(rewrite.to());
            ListCodec.writeInts(out, rewrite.before());
            ListCodec.writeInts(out, rewrite.after());
        });
    }

    static LineChanges read(DataInput in) throws IOException {
        return new LineChanges(
                in.readLong(),
                ListCodec.readMap(in, () -> Map.entry(in.readString(), ListCodec.readInts(in))),
                ListCodec.readMap(in, () -> Map.entry(in.readString(), ListCodec.readInts(in))),
                ListCodec.read(
                        in,
                        () -> new Rewrite(
                                in.readString(), in.readString(), ListCodec.readInts(in), ListCodec.readInts(in))));
    }
}
