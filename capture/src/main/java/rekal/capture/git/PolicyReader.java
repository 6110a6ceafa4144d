package rekal.capture.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.policy.Acceptance;
import rekal.capture.policy.Policy;
import rekal.capture.policy.PolicyFile;
import rekal.capture.policy.PolicyState;
import rekal.capture.policy.Quoted;
import rekal.capture.policy.RemoteCheck;
import rekal.capture.reader.ImportBytes;
import rekal.capture.text.Shell;

/** Reads the policy out of the main branch's commit, and the user's yes out of the state folder. For one reading. */
final class PolicyReader {
    private static final int MAX_BYTES = 64 * 1024;

    /** How far back a readable version is looked for. Each costs some runs of git. */
    private static final int MAX_VERSIONS = 20;

    private static final Pattern BAD_LINE = Pattern.compile("bad config line (\\d{1,9})");

    private final Repository repository;
    private final Settings config;
    private final Consumer<Path> watcher;
    private final Git git;
    private boolean complete = true;

    private record TreeEntry(String mode, String id, String name) {}

    /** {@code watcher} hears of each file whose change may give another answer, before that file is read. */
    PolicyReader(Repository repository, Settings config, Consumer<Path> watcher) {
        this.repository = repository;
        this.config = config;
        this.watcher = watcher;
        git = new Git(repository.environment()).with("--no-replace-objects");
    }

    PolicyState read() {
        List<String> marks = config.from(Settings.Origin.CLONE, Acceptance.KEY);
        Optional<Acceptance> acceptance = Optional.empty();
        for (String mark : marks) {
            Optional<Path> file = repository.environment().path("HOME").flatMap(home -> Acceptance.file(mark, home));
            file.ifPresent(watcher);
            Optional<Acceptance> own = file.flatMap(Acceptance::read);
            acceptance = own.isPresent() ? own : acceptance;
        }
        MainBranch.Candidates branches = MainBranch.find(git, repository.commonDir(), config, watcher);
        Optional<MainBranch> main = branches.chosen();
        return PolicyState.of(
                (main.isPresent() ? on(main.get()) : withoutAMainBranch()).or(() -> onAnother(branches)),
                acceptance,
                !marks.isEmpty(),
                new RemoteCheck(config.remotes().keySet(), this::ownFolders, repository.environment()));
    }

    /** False if git lacked an object, which may come without any ref moving. */
    boolean wasComplete() {
        return complete;
    }

    private List<Path> ownFolders() {
        return Stream.concat(repository.workTrees().stream(), Stream.of(repository.commonDir()))
                .toList();
    }

    /** In a clone of one other branch, a file of that name is the only sign that the team has a policy. It is not read. */
    private Optional<PolicyFile> withoutAMainBranch() {
        Path gitDir = repository.workTree() == null ? repository.commonDir() : Repository.gitDirOf(repository.root());
        Stream.of("HEAD", "logs/HEAD").map(gitDir::resolve).forEach(watcher);
        return entryIn(root("HEAD"))
                .map(_ -> PolicyFile.unreadable(
                        "",
                        "only the main branch's counts, and this clone does not know that branch. Run"
                                + " \"git remote set-branches origin '*' && git fetch origin && git remote set-head"
                                + " origin --auto\"."));
    }

    /** A main branch that is behind must not hide a policy which wants the talk elsewhere. That file is not read. */
    private Optional<PolicyFile> onAnother(MainBranch.Candidates branches) {
        Optional<MainBranch> main = branches.chosen();
        for (MainBranch other : branches.others()) {
            Git.Result root = root(other.commit());
            complete &= root.succeeded();
            // If the main branch has all of the other's commits, it has dropped the file on purpose.
            if (entryIn(root).isPresent()
                    && main.filter(chosen -> git.run("merge-base", "--is-ancestor", other.commit(), chosen.commit())
                                    .succeeded())
                            .isEmpty()) {
                return Optional.of(PolicyFile.unreadable(
                        other.name(),
                        main.map(chosen -> howToCatchUp(chosen, other))
                                .orElse("only the main branch's counts, and this clone does not know that branch. Push "
                                        + Quoted.plain(other.name()) + " to origin as its main branch.")));
            }
        }
        return Optional.empty();
    }

    private String howToCatchUp(MainBranch main, MainBranch other) {
        String stale = Quoted.plain(main.name());
        return "only the main branch's counts, and " + stale + " has none. Merge " + Quoted.plain(other.name())
                + " into that branch, and push it."
                + config.remotes().keySet().stream()
                        .filter(remote -> main.isOn(remote) && other.isOn(remote))
                        .findFirst()
                        .map(remote -> " If " + stale + " is no longer the main branch, run \"git remote set-head "
                                + Shell.quoted(remote) + " --auto\" instead.")
                        .orElse("");
    }

    /** While the file cannot be read, its last readable version's patterns stay, or captures would store what they kept out. */
    private Optional<PolicyFile> on(MainBranch main) {
        return at(main.commit(), main)
                .map(file -> file.isUnreadable() ? file.withRedactions(earlierRedactions(main)) : file);
    }

    private List<String> earlierRedactions(MainBranch main) {
        Stream<String> history = git
                .run(
                        "rev-list",
                        "--first-parent",
                        "--max-count=" + MAX_VERSIONS,
                        main.commit(),
                        "--",
                        ":(top,icase)" + Policy.FILE)
                .lines()
                .stream();
        // A shallow or partial clone lacks that history, and still has what the branch was before a fetch.
        Stream<String> reflog = IntStream.rangeClosed(1, MAX_VERSIONS)
                .mapToObj(age -> git.run("rev-parse", "--verify", "--quiet", main.ref() + "@{" + age + "}"))
                .takeWhile(Git.Result::succeeded)
                .map(commit -> commit.output().strip());
        return Stream.concat(history, reflog)
                .map(commit -> at(commit, main))
                .filter(version -> version.filter(PolicyFile::isUnreadable).isEmpty())
                .findFirst()
                .flatMap(version -> version.map(file -> file.policy().redactions()))
                .orElse(List.of());
    }

    private Optional<PolicyFile> at(String commit, MainBranch main) {
        Git.Result root = root(commit);
        return root.succeeded()
                ? entryIn(root).map(entry -> read(main.name(), entry))
                : Optional.of(missing(main.name(), Policy.FILE));
    }

    private Git.Result root(String commit) {
        return git.run("ls-tree", "-z", "--full-tree", commit);
    }

    /** Some file systems ignore case, so the name may have been committed in another. The usual spelling sorts last. */
    private static Optional<TreeEntry> entryIn(Git.Result tree) {
        return tree.fields().stream()
                .map(line -> line.split("[ \t]", 4))
                .filter(fields -> fields.length == 4 && fields[3].equalsIgnoreCase(Policy.FILE))
                .map(fields -> new TreeEntry(fields[0], fields[2], fields[3]))
                .max(Comparator.comparing(TreeEntry::name));
    }

    private PolicyFile missing(String branch, String name) {
        complete = false;
        return PolicyFile.unreadable(
                branch,
                "this clone lacks its contents, and rekal does not fetch. Run this once: git show "
                        + Shell.quoted(branch + ":" + name));
    }

    private PolicyFile read(String branch, TreeEntry entry) {
        if (!entry.mode().startsWith("100")) {
            String kind = entry.mode().equals("120000") ? "a symbolic link" : "a folder";
            return PolicyFile.unreadable(branch, "it is " + kind + ". Commit it as a plain file.");
        }
        Git.Result size = git.run("cat-file", "-s", entry.id());
        if (size.succeeded() && Long.parseLong(size.output().strip()) > MAX_BYTES) {
            return PolicyFile.unreadable(branch, "it is larger than " + MAX_BYTES / 1024 + " KB.");
        }
        Git.Result blob = git.rawOrFailed("", "cat-file", "blob", entry.id());
        if (!blob.succeeded()) {
            return missing(branch, entry.name());
        }
        ImportBytes bytes = () ->
                new BufferedInputStream(new ByteArrayInputStream(blob.output().getBytes(ISO_8859_1)));
        try (InputStream text = bytes.decoded(UTF_8).open()) {
            // git does not know lines that end in a carriage return alone, and would take a whole file for its first
            // comment.
            return parse(branch, new String(text.readAllBytes(), UTF_8).replaceAll("\r\n?", "\n"));
        } catch (IOException _) {
            return PolicyFile.unreadable(branch, "it has bytes that are not UTF-8. Save it as UTF-8.");
        }
    }

    private PolicyFile parse(String branch, String text) {
        if (text.contains("\0")) {
            return PolicyFile.unreadable(branch, "it is not text. Save it as UTF-8.");
        }
        Git.Result parsed = git.feed(text, "config", "--file", "-", "--no-includes", "-z", "--list");
        if (parsed.succeeded()) {
            return PolicyFile.of(branch, parsed.fields());
        }
        Matcher bad = BAD_LINE.matcher(parsed.errors());
        if (!bad.find()) {
            complete = false;
            return PolicyFile.unreadable(branch, "git cannot read it: " + parsed.complaint() + ".");
        }
        int number = Integer.parseInt(bad.group(1));
        String line = text.lines().skip(Math.max(0, number - 1)).findFirst().orElse("");
        return PolicyFile.unreadable(branch, "line " + number + " is not in git's config syntax. " + advice(line));
    }

    private static String advice(String line) {
        if (line.chars().anyMatch(character -> character != ' ' && Character.isSpaceChar(character))) {
            return "It has a no-break space, or the like. Type a plain one.";
        }
        if (!line.matches("\\s*[A-Za-z][A-Za-z0-9-]*\\s*=.*")) {
            return "Write [rekal] on a line, and below it lines such as 'share = notes'.";
        }
        return line.contains("\\") ? "Write each backslash twice, as in \\\\d." : "Close its double quotes.";
    }
}
