package rekal.index.topic;

import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.DMatrixSparseCSC;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.RandomMatrices_DDRM;
import org.ejml.dense.row.SingularOps_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.QRDecomposition;
import org.ejml.interfaces.decomposition.SingularValueDecomposition_F64;
import org.ejml.sparse.csc.CommonOps_DSCC;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.passage.Passage;

/** Fits {@link LsaModel}: a truncated SVD of the TF-IDF matrix, by the randomized method of Halko, Martinsson and Tropp. */
public final class LsaFit {
    private static final int MAX_PASSAGES = 10_000;
    private static final int MAX_TERMS = 12_000;
    private static final int MAX_DIMENSIONS = 64;
    private static final int MIN_DIMENSIONS = 4;
    private static final int OVERSAMPLING = 10;
    private static final int ITERATIONS = 3;

    /** A passage's terms, and how often it has each. */
    private record TermCounts(long[] terms, int[] counts) {}

    private final List<TermCounts> documents = new ArrayList<>();
    private final LongIntHashMap documentFrequencies = new LongIntHashMap();

    private LsaFit() {}

    /** Empty when there are too few words to fit anything. The same passages give the same fit. */
    public static Optional<LsaModel> of(IndexSnapshot snapshot) throws IOException {
        NavigableMap<Long, Integer> sample = sample(snapshot);
        // Stored text is read fastest in the order of its documents, and the fit must not depend on that order.
        Map<Integer, TermCounts> read = new HashMap<>();
        for (int doc : new TreeSet<>(sample.values())) {
            LongIntHashMap counts = LsaModel.count(Passage.text(snapshot.pieces(doc)));
            read.put(
                    doc, new TermCounts(counts.keys().toArray(), counts.values().toArray()));
        }
        LsaFit fit = new LsaFit();
        sample.values().stream().map(read::get).forEach(fit::add);
        return fit.solve(sample.keySet().stream().mapToLong(Long::longValue).sum());
    }

    /** Documents by the key of their text. Keys are hashes, so the smallest are a fair sample. */
    private static NavigableMap<Long, Integer> sample(IndexSnapshot snapshot) {
        NavigableMap<Long, Integer> sample = new TreeMap<>();
        snapshot.forEach(snapshot.passages(), (segment, doc, global) -> {
            if (segment.wantsVector(doc)) {
                sample.put(segment.key(doc), global);
                if (sample.size() > MAX_PASSAGES) {
                    sample.pollLastEntry();
                }
            }
        });
        return sample;
    }

    private void add(TermCounts document) {
        documents.add(document);
        Arrays.stream(document.terms()).forEach(term -> documentFrequencies.addTo(term, 1));
    }

    private Optional<LsaModel> solve(long identity) {
        long[] terms = Arrays.stream(documentFrequencies.keys().toArray())
                .boxed()
                .sorted(Comparator.<Long>comparingInt(term -> -documentFrequencies.get(term))
                        .thenComparingLong(term -> term))
                .limit(MAX_TERMS)
                .mapToLong(Long::longValue)
                .sorted()
                .toArray();
        int rank = Math.min(documents.size(), terms.length);
        if (rank < 2) {
            return Optional.empty();
        }
        int dimensions = Math.min(rank, Math.clamp(rank / 2, MIN_DIMENSIONS, MAX_DIMENSIONS));
        DMatrixRMaj axes = leftSingularVectors(matrix(terms), Math.min(rank, dimensions + OVERSAMPLING));
        short[] halves = new short[terms.length * dimensions];
        for (int term = 0; term < terms.length; term++) {
            double idf = idf(terms[term]);
            for (int i = 0; i < dimensions; i++) {
                halves[term * dimensions + i] = Float.floatToFloat16((float) (idf * axes.get(term, i)));
            }
        }
        return Optional.of(new LsaModel(31 * identity + Arrays.hashCode(halves), dimensions, terms, halves));
    }

    private double idf(long term) {
        return Math.log((documents.size() + 1.0) / documentFrequencies.get(term));
    }

    /** A row for each term, and a column of length one for each passage. */
    private DMatrixSparseCSC matrix(long[] terms) {
        DMatrixSparseCSC matrix = new DMatrixSparseCSC(
                terms.length,
                documents.size(),
                documents.stream().mapToInt(document -> document.terms().length).sum());
        for (int column = 0; column < documents.size(); column++) {
            TermCounts document = documents.get(column);
            SortedMap<Integer, Double> weights = new TreeMap<>();
            for (int at = 0; at < document.terms().length; at++) {
                int row = Arrays.binarySearch(terms, document.terms()[at]);
                if (row >= 0) {
                    weights.put(row, LsaModel.sublinearTf(document.counts()[at]) * idf(terms[row]));
                }
            }
            double length = Math.sqrt(weights.values().stream()
                    .mapToDouble(weight -> weight * weight)
                    .sum());
            weights.forEach((row, weight) -> {
                matrix.nz_rows[matrix.nz_length] = row;
                matrix.nz_values[matrix.nz_length++] = weight / length;
            });
            matrix.col_idx[column + 1] = matrix.nz_length;
        }
        return matrix;
    }

    /** The first {@code count} of them, as columns. */
    private static DMatrixRMaj leftSingularVectors(DMatrixSparseCSC matrix, int count) {
        DMatrixRMaj basis = RandomMatrices_DDRM.rectangleGaussian(matrix.numRows, count, 0, 1, new Random(0));
        DMatrixRMaj passages = new DMatrixRMaj(matrix.numCols, count);
        QRDecomposition<DMatrixRMaj> qr = DecompositionFactory_DDRM.qr(matrix.numRows, count);
        for (int round = 0; round < ITERATIONS; round++) {
            CommonOps_DSCC.multTransA(matrix, basis, passages, null);
            CommonOps_DSCC.mult(matrix, passages, basis);
            // It reports a matrix of lower rank as a failure, and still gives an orthonormal basis.
            boolean _ = qr.decompose(basis);
            qr.getQ(basis, true);
        }
        CommonOps_DSCC.multTransA(matrix, basis, passages, null);
        SingularValueDecomposition_F64<DMatrixRMaj> svd =
                DecompositionFactory_DDRM.svd(passages.numRows, count, false, true, true);
        if (!svd.decompose(passages)) {
            return basis;
        }
        DMatrixRMaj rotation = svd.getV(null, false);
        SingularOps_DDRM.descendingOrder(null, false, svd.getSingularValues(), count, rotation, false);
        return CommonOps_DDRM.mult(basis, rotation, null);
    }
}
