package rekal.index.line;

import com.carrotsearch.hppc.LongHashSet;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.util.BytesRef;
import rekal.capture.git.Patch;
import rekal.capture.session.Hashes;
import rekal.index.link.LineVariants;
import rekal.index.link.LineWeights;

/** A commit as a Lucene document. A line is a term: its hash, and then its path's. So a prefix finds it in any file. */
final class LineDocuments {
    /** Changes when an index must be made anew. */
    static final int FORMAT = 2;

    static final String SHA = "sha";
    static final String ADDED = "added";
    static final String REMOVED = "removed";

    private static final String TIME = "time";
    private static final String ADDED_WEIGHT = "added.weight";
    private static final String REMOVED_WEIGHT = "removed.weight";

    /** A line of less weight, such as "} else {", tells nothing. */
    private static final float LEAST_WEIGHT = 0.25f;

    /** A commit with more lines imports or generates code, and its message explains no single line. */
    private static final int MOST_LINES = 10_000;

    private LineDocuments() {}

    /** The hash of a line, whatever a formatter did to its white space, its quotes and its end. */
    private static long hashOf(String line) {
        String dense = Hashes.dense(LineVariants.unmarked(line)).replace('\'', '"');
        boolean closed = dense.endsWith(";") || dense.endsWith(",");
        return Hashes.text(closed ? dense.substring(0, dense.length() - 1) : dense);
    }

    static BytesRef prefixOf(String line) {
        return new BytesRef(
                ByteBuffer.allocate(Long.BYTES).putLong(hashOf(line)).array());
    }

    static BytesRef termOf(String line, String path) {
        return new BytesRef(ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
                .putLong(hashOf(line))
                .putInt((int) Hashes.text(path))
                .array());
    }

    /** For a commit whose lines are not read. */
    static Document of(String sha) {
        Document document = new Document();
        document.add(new StringField(SHA, sha, Field.Store.YES));
        return document;
    }

    /** Lines that it only moved or reformatted are left out. */
    static Document of(Patch patch) {
        Document document = of(patch.sha());
        if (patch.lineCount() <= MOST_LINES && !patch.isByBot()) {
            document.add(new StoredField(TIME, patch.committed()));
            document.add(new StoredField(
                    ADDED_WEIGHT, add(document, ADDED, patch, Patch.FilePatch::added, Patch.FilePatch::removed)));
            document.add(new StoredField(
                    REMOVED_WEIGHT, add(document, REMOVED, patch, Patch.FilePatch::removed, Patch.FilePatch::added)));
        }
        return document;
    }

    private static float add(
            Document document,
            String field,
            Patch patch,
            Function<Patch.FilePatch, List<String>> side,
            Function<Patch.FilePatch, List<String>> otherSide) {
        LongHashSet moved = new LongHashSet();
        patch.files().forEach(file -> otherSide.apply(file).forEach(line -> moved.add(hashOf(line))));
        float total = 0;
        for (Patch.FilePatch file : patch.files()) {
            FileKind kind = FileKind.of(file.path());
            for (String line : kind == FileKind.GENERATED ? Set.<String>of() : new HashSet<>(side.apply(file))) {
                float weight = LineWeights.weight(line);
                if (weight >= LEAST_WEIGHT && !moved.contains(hashOf(line))) {
                    document.add(new StringField(field, termOf(line, file.path()), Field.Store.NO));
                    total += kind == FileKind.CODE ? weight : 0;
                }
            }
        }
        return total;
    }

    static LineSnapshot.Commit commitOf(Document document) {
        return new LineSnapshot.Commit(
                document.get(SHA),
                document.getField(TIME).numericValue().longValue(),
                document.getField(ADDED_WEIGHT).numericValue().floatValue(),
                document.getField(REMOVED_WEIGHT).numericValue().floatValue());
    }
}
