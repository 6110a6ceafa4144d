package rekal.engine.share;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rekal.capture.Limit;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.ledger.BadInput;

/** The pack of one commit in the cache, unread. */
final class PackFile {
    private final Chain chain;
    private final int at;

    /** In bytes; negative if the commit has no pack. */
    private final long size;

    private PackFile(Chain chain, int at, long size) {
        this.chain = chain;
        this.at = at;
        this.size = size;
    }

    /** One for each commit, in their order. */
    static List<PackFile> of(Git git, List<String> commits) {
        Chain chain = new Chain(git);
        git.raw(
                        commits.stream()
                                .map(commit -> commit + ":" + Remote.FILE + "\n")
                                .collect(Collectors.joining()),
                        "cat-file",
                        "--batch-check")
                .lines()
                .forEach(chain::add);
        return List.copyOf(chain.files);
    }

    byte[] read() {
        if (size < 0) {
            throw new BadInput("it has no " + Remote.FILE);
        }
        if (size > Pack.MAX_BYTES) {
            throw new BadInput("it is larger than the limit of " + Limit.PACK.description());
        }
        return chain.read(at);
    }

    /** Reads the next few packs along with the one that is asked for, since starting git takes longer than a small pack does. */
    private static final class Chain {
        private static final long READ_AHEAD_BYTES = 1 << 20;

        private final Git git;
        private final List<String> blobs = new ArrayList<>();
        private final List<PackFile> files = new ArrayList<>();
        private final Map<Integer, byte[]> ahead = new HashMap<>();

        Chain(Git git) {
            this.git = git;
        }

        /** Takes a line of {@code cat-file --batch-check}. */
        void add(String description) {
            String[] words = description.split(" ");
            boolean isBlob = words.length == 3 && words[1].equals("blob");
            files.add(new PackFile(this, files.size(), isBlob ? Long.parseLong(words[2]) : -1));
            blobs.add(words[0]);
        }

        byte[] read(int at) {
            if (!ahead.containsKey(at)) {
                readFrom(at);
            }
            return requireNonNull(ahead.remove(at));
        }

        private void readFrom(int first) {
            int end = first + 1;
            for (long bytes = files.get(first).size; end < files.size(); end++) {
                bytes += files.get(end).size;
                if (files.get(end).size < 0 || bytes > READ_AHEAD_BYTES) {
                    break;
                }
            }
            String output = git.raw(String.join("\n", blobs.subList(first, end)) + "\n", "cat-file", "--batch")
                    .output();
            ahead.clear();
            int next = 0;
            for (PackFile file : files.subList(first, end)) {
                // Each has a line that describes it, and a line end after it.
                int start = output.indexOf('\n', next) + 1;
                if (!output.startsWith(blobs.get(file.at) + " blob " + file.size + "\n", next)) {
                    throw new RekalException("git cannot read the pack " + blobs.get(file.at) + ". Try again.");
                }
                next = start + (int) file.size + 1;
                ahead.put(file.at, output.substring(start, next - 1).getBytes(ISO_8859_1));
            }
        }
    }
}
