package rekal.engine.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.InEngineRepository;
import rekal.engine.Status;
import rekal.engine.StatusCheck;
import rekal.engine.model.Models;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.testkit.Sandbox;
import rekal.testkit.TinyModel;

class IndexingTest extends InEngineRepository {
    private String session;

    @BeforeEach
    void capture() {
        session = repository.claude().human("why does the login test fail " + "and fail ".repeat(300)).id;
        repository.claude().human("bake a cake");
        repository.checkpoint();
    }

    @Test
    @Tag("long")
    void aMissingDamagedOrOutdatedIndexIsRebuiltByTheNextSearch() throws IOException {
        Path index = repository.store().resolve("index");
        SearchResult expected = repository.search(SearchRequest.of("login"));
        assertThat(expected.hits()).hasSize(1);
        SafeFiles.delete(index);
        assertThat(repository.search(SearchRequest.of("login"))).isEqualTo(expected);

        Random random = new Random(1);
        for (int round = 0; round < 16; round++) {
            List<Path> files = Sandbox.filesIn(index);
            Path file = files.get(round % files.size());
            byte[] bytes = Files.readAllBytes(file);
            bytes[random.nextInt(bytes.length)] ^= 0x55;
            Files.delete(file);
            if (round % 3 > 0) {
                Files.write(file, round % 3 == 1 ? bytes : Arrays.copyOf(bytes, bytes.length / 2));
            }
            assertThat(repository.search(SearchRequest.of("login")))
                    .as("round %d, %s", round, file)
                    .isEqualTo(expected);
        }
    }

    @Test
    void followsALedgerThatWasRestored() throws IOException {
        Path ledger = repository.store().resolve("data.db");
        byte[] backup = Files.readAllBytes(ledger);
        repository.claude().human("pelican");
        repository.checkpoint();
        Files.write(ledger, backup);

        assertThat(repository.found("pelican")).isEmpty();
        repository.checkpoint();
        assertThat(repository.found("pelican")).hasSize(1);
    }

    @Test
    void anIndexThatCannotBeWrittenIsAWarningAndTheNextRunCatchesUp() {
        Path index = repository.store().resolve("index");
        SafeFiles.delete(index);
        Sandbox.unchecked(() -> Files.createSymbolicLink(index, index));
        repository.claude().human("pelican");

        assertThat(repository.checkpoint().sessions()).isEqualTo(1);
        assertThat(repository.found("pelican")).hasSize(1);
    }

    @Test
    @Tag("long")
    void embedsNothingTwiceAcrossRebuildsTornFilesAndModels() throws IOException {
        use("minilm");
        int passages = index();
        assertThat(passages).isGreaterThan(2);
        assertThat(index()).isZero();

        try (RandomAccessFile vectors = new RandomAccessFile(
                Sandbox.filesIn(repository.store().resolve("vectors"))
                        .getFirst()
                        .toFile(),
                "rw")) {
            vectors.setLength(vectors.length() - 5);
            vectors.seek(100);
            vectors.writeLong(0x0123456789ABCDEFL);
        }
        assertThat(index()).isEqualTo(2);

        use(new TinyModel(1, 1).writeTo(directory.resolve("tiny")).toString());
        try (Engine engine = Engine.open(repository.environment())) {
            assertThat(new StatusCheck(engine).run().embedded()).isZero();
        }
        assertThat(index()).isEqualTo(passages);
        assertThat(found("and fail ".repeat(10), Mode.SEMANTIC, 5)).first().isEqualTo(session);

        use("minilm");
        assertThat(index()).isZero();
    }

    @Test
    void reasonsAreEmbeddedFirstAndNarrationIsFoundByItsWordsAlone() {
        String reason = "The albatross waits, because the harbour would otherwise fill up.";
        repository.claude().assistant(reason);
        String narrated = repository
                .claude()
                .human("Look around. " + "There is a lot to see here. ".repeat(24))
                .assistant("Let me check the pelican. Now I'll read the rest of its file.")
                .id;
        repository.checkpoint();
        use(new TinyModel(1, 1).writeTo(directory.resolve("tiny")).toString());

        try (Engine engine = Engine.open(repository.environment())) {
            // The worker begins on one thread, so the file is in the backlog's order.
            boolean more = true;
            while (more) {
                more = new Indexing(engine).embedSlice(Thread.ofPlatform().factory());
            }
            Status status = new StatusCheck(engine).run();
            assertThat(status.embedded()).isEqualTo(status.passages()).isPositive();
        }
        assertThat(index()).isZero();
        assertThat(search("pelican", Mode.HYBRID, 5).notes()).isEmpty();
        assertThat(found("pelican", Mode.HYBRID, 5)).first().isEqualTo(narrated);
        assertThat(firstEmbeddedKey()).isEqualTo(Hashes.text(reason));

        repository.claude().human("Let me check the pelican. Now I'll read the rest of its file.");
        repository.checkpoint();
        assertThat(index()).as("the same words as a prompt").isOne();
    }

    /** Reads the file of vectors: a header of 8 bytes, and records that start with a key and a scale. */
    private long firstEmbeddedKey() {
        Path file = Sandbox.filesIn(repository.store().resolve("vectors")).stream()
                .filter(path -> !path.getFileName().toString().startsWith("topics"))
                .findFirst()
                .orElseThrow();
        ByteBuffer records = ByteBuffer.wrap(Sandbox.unchecked(() -> Files.readAllBytes(file)));
        int size = 16 + TinyModel.WIDTH + TinyModel.WIDTH / 8;
        assertThat(records.getFloat(8 + 8))
                .as("the mark of one that is left out")
                .isLessThan(Float.MIN_NORMAL);
        int at = 8;
        while (records.getFloat(at + 8) < Float.MIN_NORMAL) {
            at += size;
        }
        return records.getLong(at);
    }

    @Test
    void withoutAModelTopicsFindWordsThatGoTogetherAndOnlyIndexFitsThem() {
        Random random = new Random(6);
        List<List<String>> topics = List.of(
                List.of("invoice", "cent", "rounding", "amount", "ledger"),
                        List.of("font", "colour", "margin", "button", "layout"),
                List.of("socket", "timeout", "packet", "proxy", "port"),
                        List.of("branch", "merge", "rebase", "commit", "tag"));
        for (int number = 0; number < 8; number++) {
            repository.claude().assistant(String.join(" ", topics.get(number % 4)) + " n" + random.nextInt(1000));
        }
        repository.checkpoint();
        assertThat(search("invoice", Mode.SEMANTIC, 5).mode()).isEqualTo(Mode.KEYWORD);

        index();
        Path fit = repository.folder.resolve(".git/rekal/vectors/topics");
        String stamp = Store.stamp(fit);
        String later = repository.claude().assistant("cent rounding").id;
        repository.checkpoint();
        repository.with(rekal -> rekal.embed(Progress.NONE));

        assertThat(Store.stamp(fit)).isEqualTo(stamp);
        assertThat(found("invoice", Mode.KEYWORD, 5)).hasSize(2).doesNotContain(later);
        assertThat(found("invoice", Mode.SEMANTIC, 3)).contains(later);
        assertThat(found("invoice", Mode.HYBRID, 3)).last().isEqualTo(later);
        assertThat(repository.found("pelican")).isEmpty();

        Sandbox.write(fit, "damaged");
        assertThat(search("invoice", Mode.HYBRID, 5).mode()).isEqualTo(Mode.KEYWORD);
    }

    /** Does what {@code rekal index} does, and returns how many texts it embedded. */
    private int index() {
        try (Engine engine = Engine.open(repository.environment())) {
            Indexing indexing = new Indexing(engine);
            indexing.rebuild(Progress.NONE);
            return indexing.embed(Progress.NONE).texts();
        }
    }

    private void use(String model) {
        new Models(repository.environment()).use(model, false, Progress.NONE);
    }

    private SearchResult search(String query, Mode mode, int limit) {
        return repository.search(new SearchRequest(query, mode, limit, Filters.NONE));
    }

    private List<String> found(String query, Mode mode, int limit) {
        return search(query, mode, limit).hits().stream()
                .map(hit -> hit.session().nativeId())
                .toList();
    }
}
