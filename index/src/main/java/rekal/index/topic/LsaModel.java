package rekal.index.topic;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.cursors.LongIntCursor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import rekal.capture.session.Hashes;
import rekal.capture.store.CacheFile;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.StopWords;

/** A vector for each word of a corpus. Any text, also one written after the fit, is the weighted sum of its words. */
public final class LsaModel {
    private static final String FILE = "topics";
    private static final int FORMAT = 1;

    private final long fit;
    private final int dimensions;
    private final long[] terms;
    private final short[] halves;

    /**
     * @param fit tells this fit from any other
     * @param terms their hashes, in order
     * @param halves their vectors, one after another, as 16-bit floats
     */
    LsaModel(long fit, int dimensions, long[] terms, short[] halves) {
        this.fit = fit;
        this.dimensions = dimensions;
        this.terms = terms;
        this.halves = halves;
    }

    /** Names the vectors that were made with this fit. */
    public String id() {
        return FILE + "-" + Long.toHexString(fit);
    }

    /** A vector of length one, or of zeros if the fit knows none of the words. */
    public float[] project(String text) {
        float[] vector = new float[dimensions];
        for (LongIntCursor term : count(text)) {
            int at = Arrays.binarySearch(terms, term.key);
            float weight = sublinearTf(term.value);
            for (int i = 0; at >= 0 && i < dimensions; i++) {
                vector[i] += weight * Float.float16ToFloat(halves[at * dimensions + i]);
            }
        }
        double length = Math.sqrt(IntStream.range(0, dimensions)
                .mapToDouble(i -> vector[i] * vector[i])
                .sum());
        for (int i = 0; length > 0 && i < dimensions; i++) {
            vector[i] /= (float) length;
        }
        return vector;
    }

    static LongIntHashMap count(String text) {
        LongIntHashMap counts = new LongIntHashMap();
        for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(text)) {
            if (!StopWords.has(word, text)) {
                counts.addTo(Hashes.text(word.term()), 1);
            }
        }
        return counts;
    }

    static float sublinearTf(int count) {
        return 1 + (float) Math.log(count);
    }

    private static CacheFile file(Store store) {
        return new CacheFile(store.topics(), FORMAT);
    }

    /** Whether a file among the vectors is a fit, or was made with one. */
    public static boolean owns(Path file) {
        return file.getFileName().toString().startsWith(FILE);
    }

    /** Changes with every fit. */
    public static String stamp(Store store) {
        return Store.stamp(file(store).path());
    }

    public static Optional<LsaModel> read(Store store) {
        return file(store).read(in -> {
            long fit = in.readLong();
            int dimensions = in.readVInt();
            long[] terms = new long[in.readVInt()];
            in.readLongs(terms, 0, terms.length);
            short[] halves = new short[terms.length * dimensions];
            for (int at = 0; at < halves.length; at++) {
                halves[at] = in.readShort();
            }
            return new LsaModel(fit, dimensions, terms, halves);
        });
    }

    /** Replaces the store's fit, and deletes the vectors that were made with any other. */
    public void write(Store store) throws IOException {
        Files.createDirectories(store.vectors());
        file(store).write(out -> {
            out.writeLong(fit);
            out.writeVInt(dimensions);
            out.writeVInt(terms.length);
            for (long term : terms) {
                out.writeLong(term);
            }
            for (short half : halves) {
                out.writeShort(half);
            }
        });
        for (Path other : SafeFiles.list(store.vectors())) {
            String name = other.getFileName().toString();
            if (name.matches(FILE + "-\\p{XDigit}+") && !name.equals(id())) {
                SafeFiles.delete(other);
            }
        }
    }
}
