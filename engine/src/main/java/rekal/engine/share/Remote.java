package rekal.engine.share;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.capture.store.PrivateRepository;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Where packs go, and come from.
 *
 * @param name a remote's, or else an address
 * @param codeRemote the remote whose commits may be told about; null if there is none
 */
record Remote(
        Repository repository,
        String name,
        String url,
        @Nullable String codeRemote) {
    static final String PACKS = "refs/rekal/packs/";
    static final String HEADS = "refs/heads/";
    static final String FILE = "pack.jsonl.zst";

    /** The repository's own settings name its remotes, credentials and proxies. */
    private static final Map<String, String> CACHE =
            Map.of("config", "[include]\npath = ../../config\n[core]\nbare = true\n");

    /** The settings by which git reaches a remote. */
    private static final Pattern TRANSPORT = Pattern.compile(
            "(?s)(?:(?:credential|http|url|ssh|protocol)\\.|core\\.(?:sshcommand|gitproxy|askpass)\\n).*");

    private static final Pattern IDENTITY = Pattern.compile("(.*) <(.*)> \\S+ \\S+\\s*");

    static Optional<Remote> find(Repository repository) {
        Settings settings = repository.settings();
        Map<String, String> remotes = settings.remotes();
        Optional<String> code = Stream.concat(settings.pushDefault().stream(), Stream.of("origin"))
                .filter(remotes::containsKey)
                .findFirst()
                .or(() -> remotes.size() == 1 ? remotes.keySet().stream().findFirst() : Optional.empty());
        return settings.remote()
                .or(() -> code)
                .map(name -> new Remote(
                        repository.in(repository.root()),
                        name,
                        remotes.getOrDefault(name, name),
                        code.orElse(name.equals(remotes.getOrDefault(name, name)) ? null : name)));
    }

    static Remote require(Repository repository) {
        return find(repository)
                .orElseThrow(
                        () -> new RekalException(
                                "there is no remote to share through. Add 'origin', or name one with 'git config rekal.remote NAME'."));
    }

    /** One that was shared through before, by its name while it has one. */
    static Remote at(Repository repository, String url) {
        return new Remote(
                repository.in(repository.root()),
                repository.settings().remotes().entrySet().stream()
                        .filter(remote -> remote.getValue().equals(url))
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse(url),
                url,
                null);
    }

    /** Without any password. */
    String label() {
        return name.replaceFirst("//[^/@]*@", "//");
    }

    String pushUrl() {
        Git.Result configured = repository.git().run("remote", "get-url", "--push", "--", name);
        return configured.succeeded() ? configured.output().strip() : url;
    }

    /** The remote's refs that match some patterns, at one of its addresses. */
    Map<String, String> list(String address, String... patterns) {
        Git.Result result = Git.online(repository.environment())
                .run(Stream.concat(Stream.of("ls-remote", "--refs", "--", address), Stream.of(patterns))
                        .toArray(String[]::new));
        return checked("reach", result).lines().stream()
                .map(line -> line.split("\t", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.toMap(pair -> pair[1], pair -> pair[0], (first, _) -> first, TreeMap::new));
    }

    /** What the code's remote was last seen to hold, by branch. */
    Map<String, String> trackedTips() {
        return codeRemote == null
                ? Map.of()
                : repository
                        .git()
                        .run("for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes/" + codeRemote + "/")
                        .lines()
                        .stream()
                        .map(line -> line.split(" ", 2))
                        .collect(Collectors.toMap(
                                pair -> pair[1].substring(("refs/remotes/" + codeRemote + "/").length()),
                                pair -> pair[0]));
    }

    /**
     * The tips of the code's remote, and of this one: its readers can see those commits too. Of this one's {@code refs}, a tracking ref
     * stands in only for a tip that was not fetched yet.
     */
    Collection<String> codeTips(Map<String, String> refs) {
        Map<String, String> tracked = trackedTips();
        boolean isCodeRemote = name.equals(codeRemote);
        Map<String, String> known = repository.resolve(refs.values());
        List<String> tips = new ArrayList<>(isCodeRemote ? List.of() : tracked.values());
        refs.forEach((ref, commit) -> {
            if (ref.startsWith(HEADS)) {
                Optional.ofNullable(known.get(commit))
                        .or(() -> Optional.ofNullable(tracked.get(ref.substring(HEADS.length())))
                                .filter(_ -> isCodeRemote))
                        .ifPresent(tips::add);
            }
        });
        return tips;
    }

    /** The remote that the caller's branch is pushed to, if that is neither this one nor the code's. */
    Optional<String> otherOfBranch() {
        return repository
                .head(Instant.EPOCH)
                .map(CommitPoint::branch)
                .flatMap(branch ->
                        repository
                                .git()
                                .run("for-each-ref", "--format=%(push:remotename)", HEADS + branch)
                                .lines()
                                .stream()
                                .findFirst())
                .filter(other -> repository.settings().remotes().containsKey(other)
                        && !other.equals(name)
                        && !other.equals(codeRemote));
    }

    /** The user's name and address as git's variables, since some servers refuse a commit by anyone else. Empty if git has none. */
    Map<String, String> identity() {
        Matcher user = IDENTITY.matcher(repository
                .git()
                .with("-c", "user.useConfigOnly=true")
                .run("var", "GIT_COMMITTER_IDENT")
                .output());
        return user.matches()
                ? Map.of(
                        "GIT_AUTHOR_NAME",
                        user.group(1),
                        "GIT_AUTHOR_EMAIL",
                        user.group(2),
                        "GIT_COMMITTER_NAME",
                        user.group(1),
                        "GIT_COMMITTER_EMAIL",
                        user.group(2))
                : Map.of();
    }

    /** Packs stay out of the user's own object store, where {@code forget} could not reach them. */
    PrivateRepository cache() {
        PrivateRepository cache =
                new PrivateRepository(repository, Store.of(repository).packs());
        cache.create(CACHE);
        return cache;
    }

    /** Fetches those of some refs whose tips the cache lacks. Returns why that failed, for each where it did. */
    Map<String, String> fetch(String address, Map<String, String> tips) {
        PrivateRepository cache = cache();
        Set<String> cached = Set.copyOf(
                cache.git().run("for-each-ref", "--format=%(objectname)").lines());
        List<String> refs = tips.keySet().stream()
                .filter(ref -> !cached.contains(tips.get(ref)))
                .toList();
        Map<String, String> failures = new TreeMap<>();
        if (!refs.isEmpty() && !fetch(cache, address, refs).succeeded()) {
            // A killed git may have left a lock, and one bad ref fails all that are fetched with it.
            SafeFiles.discard(cache.folder());
            tips.keySet()
                    .forEach(ref -> Optional.of(fetch(cache(), address, List.of(ref)))
                            .filter(result -> !result.succeeded())
                            .ifPresent(result -> failures.put(ref, result.complaint())));
        }
        return failures;
    }

    private Git.Result fetch(PrivateRepository cache, String address, List<String> refs) {
        return online(cache)
                .feed(
                        refs.stream().map(ref -> "+" + ref + ":" + ref + "\n").collect(Collectors.joining()),
                        "fetch",
                        "--quiet",
                        "--no-tags",
                        "--no-prune",
                        "--no-recurse-submodules",
                        "--stdin",
                        "--",
                        address);
    }

    /** Moves a ref, unless someone else has since it was seen at {@code expected}, which is empty for a new one. */
    void push(String address, String commit, String ref, String expected) {
        PrivateRepository cache = cache();
        checked(
                "push to",
                online(cache)
                        .run(
                                "push",
                                "--quiet",
                                "--no-verify",
                                "--no-signed",
                                "--no-follow-tags",
                                "--recurse-submodules=no",
                                "--force-with-lease=" + ref + ":" + expected,
                                "--",
                                address,
                                commit + ":" + ref));
        cache.git().run("update-ref", ref, commit);
    }

    /**
     * The cache has another git folder and no branch, so a conditional include or a worktree's own settings pass it by. They are added
     * through variables, which unlike arguments no other user can read.
     */
    private Git online(PrivateRepository cache) {
        List<String> missing = new ArrayList<>(
                repository.git().require("config", "--list", "-z").fields());
        cache.git().require("config", "--list", "-z").fields().forEach(missing::remove);
        Environment environment = cache.environment();
        int count = environment
                .variable("GIT_CONFIG_COUNT")
                .filter(number -> number.matches("\\d{1,6}"))
                .map(Integer::parseInt)
                .orElse(0);
        Map<String, String> variables = new HashMap<>(environment.variables());
        for (String entry : missing) {
            if (TRANSPORT.matcher(entry).matches()) {
                String[] pair = entry.split("\n", 2);
                variables.put("GIT_CONFIG_KEY_" + count, pair[0]);
                variables.put("GIT_CONFIG_VALUE_" + count, pair.length > 1 ? pair[1] : "true");
                variables.put("GIT_CONFIG_COUNT", Integer.toString(++count));
            }
        }
        return cache.in(Git.online(new Environment(environment.folder(), variables)));
    }

    private Git.Result checked(String action, Git.Result result) {
        if (!result.succeeded()) {
            throw new RekalException("cannot " + action + " " + label() + ": " + result.complaint()
                    + "\nNothing is lost. Try again when that is mended.");
        }
        return result;
    }
}
