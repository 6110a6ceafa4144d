package rekal.capture.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.session.Hashes;

/**
 * Keeps git's output, for an editor that asks about one line after another. Use it only for commands whose output depends on nothing but
 * their arguments, their input and HEAD. Bounded, and safe for many threads.
 */
public final class GitMemory {
    private static final int MOST_BYTES = 24 << 20;
    private static final int LARGEST_ANSWER = MOST_BYTES / 3;

    /** Answers expire, because a partial clone may get the objects that it lacked. */
    private static final Duration KEPT = Duration.ofMinutes(5);

    /** What a reader took of git's output, and how git ended. */
    private record Answer(byte[] output, int exitCode, String errors, long time) {}

    /** The memory while HEAD is at one commit. */
    public record AtHead(GitMemory memory, String head) {
        Git.Result answer(
                List<String> command,
                byte[] input,
                Git.OutputReader reader,
                Function<Git.OutputReader, Git.Result> git) {
            return memory.answer(Hashes.key(head, String.join("\0", command), new String(input, UTF_8)), reader, git);
        }
    }

    private final SequencedMap<UUID, Answer> answers = new LinkedHashMap<>();
    private long bytes;

    private Git.Result answer(UUID question, Git.OutputReader reader, Function<Git.OutputReader, Git.Result> git) {
        Answer known = recall(question);
        if (known != null) {
            try {
                return new Git.Result(
                        known.exitCode(), reader.read(new ByteArrayInputStream(known.output())), known.errors());
            } catch (IOException cause) {
                throw RekalException.cannot("read git's output", cause);
            }
        }
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        Git.Result result = git.apply(output -> reader.read(new Copying(output, copy)));
        if (copy.size() <= LARGEST_ANSWER) {
            keep(question, new Answer(copy.toByteArray(), result.exitCode(), result.errors(), System.nanoTime()));
        }
        return result;
    }

    private synchronized @Nullable Answer recall(UUID question) {
        dropOldest();
        return answers.get(question);
    }

    private synchronized void keep(UUID question, Answer answer) {
        if (answers.putIfAbsent(question, answer) == null) {
            bytes += answer.output().length;
            dropOldest();
        }
    }

    private void dropOldest() {
        while (!answers.isEmpty()
                && (bytes > MOST_BYTES
                        || System.nanoTime() - answers.firstEntry().getValue().time() > KEPT.toNanos())) {
            bytes -= answers.pollFirstEntry().getValue().output().length;
        }
    }

    /** Copies what is read, until that is too much to keep. */
    private static final class Copying extends InputStream {
        private final InputStream source;
        private final ByteArrayOutputStream copy;

        Copying(InputStream source, ByteArrayOutputStream copy) {
            this.source = source;
            this.copy = copy;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int from, int most) throws IOException {
            int count = source.read(into, from, most);
            if (count > 0 && copy.size() <= LARGEST_ANSWER) {
                copy.write(into, from, count);
            }
            return count;
        }
    }
}
