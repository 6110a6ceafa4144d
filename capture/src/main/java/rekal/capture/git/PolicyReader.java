package rekal.capture.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.policy.Acceptance;
import rekal.capture.policy.Policy;
import rekal.capture.policy.PolicyFile;
import rekal.capture.policy.PolicyState;
import rekal.capture.policy.RemoteCheck;
import rekal.capture.text.Shell;

/** Reads the policy out of the main branch's commit, and the user's yes out of the state folder. For one reading. */
final class PolicyReader {
    private static final int MAX_BYTES = 64 * 1024;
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
        Optional<MainBranch> main = MainBranch.find(git, repository.commonDir(), config, watcher);
        return PolicyState.of(
                main.isPresent() ? on(main.get()) : withoutAMainBranch(),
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

    private Optional<PolicyFile> on(MainBranch main) {
        Git.Result root = root(main.commit());
        return root.succeeded() ? entryIn(root).map(entry -> read(main.name(), entry)) : Optional.of(missing(main.name(), Policy.FILE));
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
        return blob.succeeded() ? parse(branch, decoded(blob.output())) : missing(branch, entry.name());
    }

    /** git knows neither UTF-16 nor lines that end in a carriage return alone, and would take a whole file for its first comment. */
    private static String decoded(String bytes) {
        boolean isWide = bytes.startsWith("\u00FF\u00FE") || bytes.startsWith("\u00FE\u00FF");
        return new String(bytes.getBytes(ISO_8859_1), isWide ? UTF_16 : UTF_8)
                .replace("\uFEFF", "")
                .replaceAll("\r\n?", "\n");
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
