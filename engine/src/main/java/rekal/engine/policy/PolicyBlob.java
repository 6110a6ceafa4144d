package rekal.engine.policy;

import java.util.Comparator;
import java.util.Optional;
import rekal.capture.git.Git;
import rekal.capture.policy.Policy;
import rekal.capture.policy.PolicyFile;

/** One version of the policy's file, as a commit's tree has it. Two are equal if their bytes are. */
record PolicyBlob(boolean isPlainFile, String id) {
    private static final int MAX_BYTES = 64 * 1024;

    /** Empty if the commit has none. If the clone lacks that tree, there may be one, and it cannot be read. */
    static Optional<PolicyBlob> at(Git git, String commit) {
        Git.Result root = git.run("ls-tree", "-z", "--full-tree", commit);
        if (!root.succeeded()) {
            return Optional.of(new PolicyBlob(false, ""));
        }
        // Some file systems ignore case, so the name may have been committed in another. The usual spelling sorts last.
        return root.fields().stream()
                .map(line -> line.split("[ \t]", 4))
                .filter(fields -> fields.length == 4 && fields[3].equalsIgnoreCase(Policy.FILE))
                .max(Comparator.comparing((String[] fields) -> fields[3]))
                .map(fields -> new PolicyBlob(fields[0].startsWith("100"), fields[2]));
    }

    /** Empty unless it is UTF-8 and has no fault. */
    Optional<Policy> read(Git git) {
        return Optional.of(id)
                .filter(_ -> isPlainFile && isSmall(git))
                .map(_ -> git.run("cat-file", "blob", id))
                .filter(blob -> blob.succeeded() && !blob.output().contains("\0"))
                // git does not know lines that end in a carriage return alone.
                .map(blob -> blob.output().replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n"))
                .map(text -> git.feed(text, "config", "--file", "-", "--no-includes", "-z", "--list"))
                .filter(Git.Result::succeeded)
                .map(parsed -> PolicyFile.of("", parsed.fields()))
                .filter(file -> file.faults().isEmpty())
                .map(PolicyFile::policy);
    }

    private boolean isSmall(Git git) {
        Git.Result size = git.run("cat-file", "-s", id);
        return size.succeeded() && Long.parseLong(size.output().strip()) <= MAX_BYTES;
    }
}
