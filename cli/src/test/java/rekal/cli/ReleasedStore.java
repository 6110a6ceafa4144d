package rekal.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import rekal.capture.store.SafeFiles;

/**
 * A repository, its remote and its owner's home folder as release 0.1.0 left them: a ledger, a queue entry, a pack, an export, a
 * report's profile, a snapshot and a forgotten secret. The conversations are made up. {@code printed/} has what that release
 * printed of them.
 */
final class ReleasedStore {
    static final String CLAUDE_SESSION = "11111111-aaaa-4bbb-8ccc-000000000001";
    static final String FORGOTTEN_SECRET = "plumtreewinter";

    private ReleasedStore() {}

    /** Leaves the transcripts out, as if they had expired. */
    static TestRepository unpack(Path directory) {
        TestRepository repository = unpackWithTranscripts(directory);
        Stream.of(".claude", ".codex").map(repository.home::resolve).forEach(SafeFiles::delete);
        return repository;
    }

    static TestRepository unpackWithTranscripts(Path directory) {
        return unpack(directory, 1);
    }

    /**
     * With its transcripts. The sample of format 2 has a ledger with diagnostics, its export, a pack, a profile, the hooks, and a
     * forgotten secret and turn. Its pack has what that release should not have shared.
     */
    static TestRepository unpack(Path directory, int format) {
        TestRepository repository = new TestRepository(directory, "unused");
        Path archive =
                Path.of(System.getProperty("rekal.root"), "cli/src/test/resources/formats/store-" + format + ".tar.gz");
        repository
                .run(repository.root, List.of("tar", "--no-same-owner", "-xzpf", archive.toString()))
                .succeeded();
        repository.folder = repository.root.resolve("repo");
        return repository;
    }
}
