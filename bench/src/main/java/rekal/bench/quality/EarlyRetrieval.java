package rekal.bench.quality;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import rekal.bench.corpus.Question;
import rekal.bench.corpus.Questions;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.RekalException;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.index.topic.LsaModel;
import rekal.testkit.Sandbox;

/**
 * How right the answers are while the first backlog is worked off. The file of vectors only grows, so it is watched once, and then cut
 * back to the size that it had after each tenth of the time.
 */
public record EarlyRetrieval(Driver driver, ResultTable report) {
    private static final int STEPS = 10;
    private static final double CLOSE = 0.02;

    public void run() {
        driver.cool();
        driver.set("rekal.model", "none");
        driver.rekal("clean", "--purge", "--yes");
        driver.rekal("init");
        driver.set("rekal.model", "minilm");
        Store store = new Store(driver.store());
        NavigableMap<Long, Long> sizes = watchBacklog(store);
        Path file = vectorFile(store);
        byte[] whole = Sandbox.unchecked(() -> Files.readAllBytes(file));
        List<Question> questions =
                Questions.all().stream().filter(Question::isAnswerable).toList();
        long[] hits = new long[STEPS + 1];
        // The lock keeps the worker from computing what is cut off.
        try (FileMutex.Held _ = store.lock(Store.Lock.VECTORS).exclusive()) {
            driver.warm();
            for (int step = 1; step <= STEPS; step++) {
                long time = sizes.firstKey() + (sizes.lastKey() - sizes.firstKey()) * step / STEPS;
                int size = step == STEPS
                        ? whole.length
                        : Math.toIntExact(sizes.floorEntry(time).getValue());
                SafeFiles.replaceCache(file, Arrays.copyOf(whole, size));
                hits[step] = questions.stream()
                        .filter(question -> new Contestants(driver).isFirst(question))
                        .count();
                report.share("hit@1 after " + step + " tenths of the backlog's time", hits[step], questions.size(), 0);
            }
        }
        int from = STEPS;
        while (from > 1 && hits[STEPS] - hits[from - 1] <= CLOSE * questions.size()) {
            from--;
        }
        report.count("the tenths after which it stays within .02 of its final value", from, STEPS, 4);
    }

    /** The size of the file by the time, from the moment that {@code rekal index} has fitted its topics and turns to the vectors. */
    private NavigableMap<Long, Long> watchBacklog(Store store) {
        NavigableMap<Long, Long> sizes = new TreeMap<>();
        Process index = driver.startRekal("index");
        long last = -1;
        while (index.isAlive()) {
            if (!SafeFiles.list(store.vectors()).isEmpty()) {
                long size = SafeFiles.list(store.vectors()).stream()
                        .filter(EarlyRetrieval::isOfAModel)
                        .mapToLong(file -> file.toFile().length())
                        .sum();
                if (size != last) {
                    sizes.put(System.nanoTime(), size);
                }
                last = size;
            }
            Driver.pause(100);
        }
        if (index.exitValue() != 0) {
            throw new RekalException(
                    "'rekal index' failed in " + driver.corpus().repository());
        }
        return sizes;
    }

    private static Path vectorFile(Store store) {
        return SafeFiles.list(store.vectors()).stream()
                .filter(EarlyRetrieval::isOfAModel)
                .findFirst()
                .orElseThrow();
    }

    private static boolean isOfAModel(Path file) {
        return !LsaModel.owns(file);
    }
}
