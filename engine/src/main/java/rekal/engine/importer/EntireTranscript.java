package rekal.engine.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import rekal.capture.session.Hashes;

/**
 * One checkpoint's copy of a transcript, unread. Each copy starts at the session's start.
 *
 * @param key the same for all copies of one transcript: a session's id, or a subagent's path in the checkpoint
 * @param name what the agent called its file, without the extension
 * @param blobs its chunks, in order
 * @param files those that the session changed for this checkpoint, from the repository's root
 */
record EntireTranscript(
        String checkpoint, String key, String name, Instant time, List<String> blobs, long size, List<String> files) {
    boolean isSubagent() {
        return !key.equals(name);
    }

    String hash() {
        return Hashes.sha256Hex((key + blobs).getBytes(UTF_8));
    }
}
