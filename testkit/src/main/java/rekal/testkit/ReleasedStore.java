package rekal.testkit;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/** Samples of what rekal's releases have stored. The conversations in them are made up. */
public final class ReleasedStore {
    public static final String CLAUDE_SESSION = "11111111-aaaa-4bbb-8ccc-000000000001";
    public static final String FORGOTTEN_SECRET = "plumtreewinter";

    private ReleasedStore() {}

    /** One of the files in {@code formats/}. */
    public static byte[] sample(String name) {
        return Sandbox.unchecked(() -> {
            try (InputStream sample = ReleasedStore.class.getResourceAsStream("formats/" + name)) {
                return sample.readAllBytes();
            }
        });
    }

    /**
     * Unpacks a repository, its remote and its owner's home folder as release 0.1.0 left them, and changes to that
     * repository. {@code printed/} has what the release printed of them.
     *
     * <p>The sample of format 1 has a ledger, a queue entry, a pack, an export, a report's profile, a snapshot and a
     * forgotten secret. That of format 2 has a ledger with diagnostics, its export, a profile, the hooks, a forgotten
     * secret and turn, and a pack with what the release should not have shared.
     */
    public static <S extends Sandbox> S unpack(S sandbox, int format) {
        untar(sandbox, "store-" + format + ".tar.gz", sandbox.root);
        sandbox.folder = sandbox.root.resolve("repo");
        return sandbox;
    }

    /** The sample of format 1, as if its transcripts had expired. */
    public static <S extends Sandbox> S unpackWithoutTranscripts(S sandbox) {
        unpack(sandbox, 1)
                .run(sandbox.home, List.of("rm", "-r", ".claude", ".codex"))
                .succeeded();
        return sandbox;
    }

    /**
     * A repository and its transcripts as release 0.1.0 left them, for the path {@code /srv/sample/repo}. It stored a fork
     * of Droid's and a compression of Gemini CLI's twice, took other agents' words for the person's, and missed a prompt.
     */
    public static <S extends Sandbox> S unpackMisread(S sandbox) {
        untar(sandbox, "misread-2.tar.gz", sandbox.root);
        sandbox.folder = sandbox.root.resolve("repo");
        return sandbox;
    }

    /** Puts a copy of format 1, as release 0.2.0 writes it, into the data folder. Its clone had pushed its turns. */
    public static void unpackCopy(Sandbox sandbox) {
        untar(sandbox, "copy-1.tar.gz", sandbox.home.resolve(".local/share/rekal"));
    }

    private static void untar(Sandbox sandbox, String name, Path folder) {
        Sandbox.write(folder.resolve(name), sample(name));
        sandbox.run(folder, List.of("tar", "--no-same-owner", "-xzpf", name)).succeeded();
    }
}
