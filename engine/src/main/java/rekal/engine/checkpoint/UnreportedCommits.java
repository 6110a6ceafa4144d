package rekal.engine.checkpoint;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Queues the commits that no hook reported: some agents and tools switch git's hooks off, and a hook can be overwritten.
 *
 * <p>Each worktree's reflog of HEAD has them. The store remembers how far each was read, and its size and time then, so that a look
 * which finds nothing starts no process. That note is a cache. Two looks at once can only queue a commit twice, which is harmless.
 */
@API(status = INTERNAL)
public record UnreportedCommits(Repository repository) {
    /** Turns of commits before so many go to the first of these. */
    private static final int MOST = 200;

    private static final Pattern ENTRY = Pattern.compile("(\\p{XDigit}+) \\S*@\\{(\\d{1,12})} ?(.*)");
    private static final Pattern COMMITS = Pattern.compile(
            "(?:commit|merge|pull|cherry-pick|revert|rebase|am)\\b(?![^:]*\\((?:start|finish|abort|reset)\\))");
    private static final Pattern CHECKOUT = Pattern.compile("checkout: moving from (\\S+) to .*");

    /** Takes all that the reflogs have now as reported. */
    public void startHere() {
        look(_ -> false);
    }

    /** Queues those that have come since the last look. */
    public void queue() {
        look(_ -> true);
    }

    /** The same without a commit that the caller is about to capture at. */
    void queueAllBut(String commit) {
        look(sha -> !sha.equals(commit));
    }

    private void look(Predicate<String> wanted) {
        Store store = Store.of(repository);
        Path note = store.reflogPositions();
        Json before = JsonText.parse(SafeFiles.read(note));
        Map<String, Json> now = new TreeMap<>();
        for (Path gitDir : repository.gitDirs()) {
            String name = repository.commonDir().relativize(gitDir).toString();
            String stamp = stampOf(gitDir);
            Json known = before.get(name);
            if (stamp.equals(known.text("stamp"))) {
                now.put(name, known);
            } else if (store.isWritable()
                    && Files.exists(store.hookScript())
                    && repository.settings().enabled()) {
                now.put(name, new Json(Json.object("stamp", stamp, "last", queueNew(gitDir, known, wanted))));
            } else {
                return;
            }
        }
        if (!JsonText.write(now).equals(before.toString())) {
            SafeFiles.replaceCache(note, JsonText.write(now));
        }
    }

    private String stampOf(Path gitDir) {
        String logs =
                Store.stamp(gitDir.resolve("logs/HEAD")) + " " + Store.stamp(gitDir.resolve("reftable/tables.list"));
        // With no reflog, only the branch's own file tells of a commit.
        return logs.contains("@")
                ? logs
                : Git.linesOf(gitDir.resolve("HEAD")).stream()
                        .map(head -> head + Store.stamp(repository.commonDir().resolve(head.replace("ref: ", ""))))
                        .collect(Collectors.joining());
    }

    /** Returns what names the newest entry. */
    private long queueNew(Path gitDir, Json known, Predicate<String> wanted) {
        CommitQueue queue = new CommitQueue(Store.of(repository));
        // Before and after git runs: meanwhile a capture may take an entry, and a hook may add one.
        Set<String> queued = queue.commits();
        Git git = repository.git().with("--git-dir=" + gitDir);
        List<String> entries = git.run(
                        "log",
                        "--walk-reflogs",
                        "--no-show-signature",
                        "--max-count=" + MOST,
                        "--date=unix",
                        "--format=%H %gd %gs",
                        "HEAD",
                        "--")
                .lines();
        if (entries.isEmpty()) {
            entries = git.run("log", "--no-show-signature", "--max-count=1", "--format=%H @{%ct} commit", "HEAD", "--")
                    .lines();
        }
        List<String> fresh = entries.stream()
                .limit(known.isPresent() ? MOST : 1)
                .takeWhile(entry -> Hashes.text(entry) != known.number("last"))
                .toList();
        queued.addAll(queue.commits());
        Supplier<String> ref =
                () -> git.run("symbolic-ref", "--quiet", "HEAD").output().strip();
        for (String line : fresh) {
            Matcher entry = ENTRY.matcher(line);
            if (!entry.matches()) {
                continue;
            }
            Matcher checkout = CHECKOUT.matcher(entry.group(3));
            if (checkout.matches()) {
                // The entries are newest first, so those that follow were made on the branch that this one left.
                String left = checkout.group(1);
                ref = () -> left.matches("\\p{XDigit}{40,}") ? "" : "refs/heads/" + left;
            } else if (COMMITS.matcher(entry.group(3)).lookingAt()
                    && wanted.test(entry.group(1))
                    && queued.add(entry.group(1))) {
                Instant endOfSecond = Instant.ofEpochSecond(Long.parseLong(entry.group(2)) + 1)
                        .minusMillis(1);
                queue.add(
                        entry.group(1),
                        ref.get(),
                        workTreeOf(gitDir),
                        Collections.min(List.of(endOfSecond, Instant.now())),
                        repository.environment());
            }
        }
        return entries.isEmpty() ? 0 : Hashes.text(entries.getFirst());
    }

    private Path workTreeOf(Path gitDir) {
        Path link = Git.linesOf(gitDir.resolve("gitdir")).stream()
                .findFirst()
                .map(gitDir::resolve)
                .orElse(gitDir);
        return link.endsWith(".git") ? requireNonNull(link.normalize().getParent()) : repository.root();
    }
}
