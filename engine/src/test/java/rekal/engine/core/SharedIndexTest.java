package rekal.engine.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.store.Store;
import rekal.engine.Installation;
import rekal.engine.checkpoint.Checkpointer;
import rekal.index.lucene.IndexFolder;
import rekal.testkit.Sandbox;

class SharedIndexTest {
    @TempDir
    Path directory;

    /** A search that waits for its model does so inside its reading, as the outer one here waits for the inner. */
    @Test
    void aReadingThatWaitsHoldsUpNoOtherAndKeepsItsSnapshot() {
        Sandbox sandbox = new Sandbox(directory, "repo");
        Environment environment = new Environment(sandbox.folder, sandbox.variables);
        Repository repository = Repository.open(environment);
        String first = sandbox.claude().human("pelican").id;
        try (Engine engine = Engine.open(environment);
                SharedIndex index = new SharedIndex(new IndexFolder(Store.of(repository)))) {
            new Installation(engine).init(Progress.NONE, _ -> {}, _ -> {});

            List<Object> seen = index.read(repository, Progress.NONE, (older, _) -> {
                sandbox.claude().human("heron");
                new Checkpointer(repository).ifEnabled("watch", Progress.NONE);
                new Indexing(engine).rebuild(Progress.NONE);
                int newer = CompletableFuture.supplyAsync(() -> index.read(
                                repository,
                                Progress.NONE,
                                (snapshot, _) -> snapshot.families().size()))
                        .orTimeout(2, TimeUnit.MINUTES)
                        .join();
                return List.of(newer, older.families().size(), older.session(0).nativeId());
            });

            assertThat(seen).containsExactly(2, 1, first);
        }
    }
}
