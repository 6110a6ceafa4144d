package rekal.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.lucene.util.IOUtils;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.ingest.FileImport;
import rekal.capture.ledger.Ledger;
import rekal.capture.reader.ImportFile;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.index.link.Links;
import rekal.index.lucene.IndexFolder;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.Indexer;
import rekal.index.message.MessageSnapshot;
import rekal.index.survival.CodeTracker;
import rekal.search.query.DateHint;
import rekal.search.statement.Cues;
import rekal.search.statement.Splitter;
import rekal.testkit.Sandbox;

/** A ledger and its index, filled with conversations that no agent had. Each method that adds one returns its native id. */
public final class TestCorpus {
    private final Sandbox sandbox;
    private final Repository repository;
    private final Store store;
    private final List<Event> pending = new ArrayList<>();
    private Instant clock = Instant.parse("2026-02-01T10:00:00Z");

    public TestCorpus(Path directory) {
        sandbox = new Sandbox(directory, "repo");
        repository = Repository.open(new Environment(sandbox.folder, sandbox.variables));
        store = Store.of(repository);
        store.create();
        Ledger.create(store);
    }

    public Store store() {
        return store;
    }

    /** A session of one prompt, which is also its title. */
    public String prompt(String text) {
        return add(clock, text);
    }

    /** A session with a prompt that says nothing, and these answers. */
    public String session(String... answers) {
        return sessionAt(clock, answers);
    }

    public String sessionAt(Instant time, String... answers) {
        return add(time, "Please have a look", answers);
    }

    private String add(Instant time, String prompt, String... answers) {
        SessionRef session = new SessionRef("test", UUID.randomUUID().toString(), null, false);
        pending.add(new Event.Turn(session, UUID.randomUUID(), Role.HUMAN, prompt, time, "main", null));
        for (String answer : answers) {
            pending.add(new Event.Turn(session, UUID.randomUUID(), Role.ASSISTANT, answer, time, "main", null));
        }
        clock = clock.plusSeconds(1);
        return session.nativeId();
    }

    /** The native ids of a search's results. */
    public List<String> found(String query) {
        return search(query).hits().stream()
                .map(hit -> hit.session().nativeId())
                .toList();
    }

    public SearchResult search(String query) {
        return search(query, SearchRequest.DEFAULT_LIMIT, this);
    }

    /** Searches some corpora together, by keyword. */
    public static SearchResult search(String query, int limit, TestCorpus... corpora) {
        return Sandbox.unchecked(() -> {
            List<Search.Shard> shards = new ArrayList<>();
            try {
                for (TestCorpus corpus : corpora) {
                    shards.add(corpus.open());
                }
                return Search.run(
                        shards,
                        new SearchRequest(query, Mode.KEYWORD, limit, Filters.NONE),
                        DateHint.in(query, () -> ZonedDateTime.now(ZoneOffset.UTC)));
            } finally {
                IOUtils.close(shards.stream().map(Search.Shard::snapshot).toList());
            }
        });
    }

    private synchronized Search.Shard open() throws IOException {
        if (!pending.isEmpty()) {
            index();
        }
        Provenance noLinks = new Provenance(repository, Links.none(), new CodeTracker(store));
        IndexSnapshot snapshot = IndexSnapshot.open(new IndexFolder(store));
        return new Search.Shard(
                snapshot,
                MessageSnapshot.empty(),
                new Splitter(Cues.ENGLISH),
                noLinks,
                Filters.NONE,
                null,
                _ -> Optional.empty(),
                null);
    }

    /** An import takes any events. Its file only has to be one that the ledger has not seen. */
    private void index() throws IOException {
        Path file =
                Sandbox.write(sandbox.root.resolve("import"), UUID.randomUUID().toString());
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive();
                Ledger ledger = Ledger.forWriting(store)) {
            FileImport.Format events = (_, sink) -> {
                pending.forEach(sink::accept);
                return "test";
            };
            new FileImport(repository, List.of(), ImportFile.of(file, "", UTF_8), work -> work.accept(ledger))
                    .run(events, _ -> {});
            new Indexer(repository, ledger).catchUp(Progress.NONE);
        }
        pending.clear();
    }
}
