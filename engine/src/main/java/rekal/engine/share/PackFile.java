package rekal.engine.share;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.stream.Collectors;
import rekal.capture.Limit;
import rekal.capture.git.Git;
import rekal.capture.ledger.BadInput;

/** The pack of one commit in the cache, unread. {@code description} is its line of {@code cat-file --batch-check}. */
record PackFile(Git git, String description) {
    /** One for each commit, in their order. */
    static List<PackFile> of(Git git, List<String> commits) {
        return git
                .raw(
                        commits.stream()
                                .map(commit -> commit + ":" + Remote.FILE + "\n")
                                .collect(Collectors.joining()),
                        "cat-file",
                        "--batch-check")
                .lines()
                .stream()
                .map(line -> new PackFile(git, line))
                .toList();
    }

    byte[] read() {
        String[] words = description.split(" ");
        if (words.length != 3 || !words[1].equals("blob")) {
            throw new BadInput("it has no " + Remote.FILE);
        }
        if (Long.parseLong(words[2]) > Pack.MAX_BYTES) {
            throw new BadInput("it is larger than the limit of " + Limit.PACK.description());
        }
        return git.raw("", "cat-file", "blob", words[0]).output().getBytes(ISO_8859_1);
    }
}
