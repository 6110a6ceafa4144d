package rekal.engine.share;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
import rekal.capture.ledger.Canonical;
import rekal.capture.store.PrivateRepository;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.capture.text.Urls;
import rekal.engine.copy.RemoteAddress;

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

    Remote {
        repository = repository.in(RemoteAddress.baseOf(repository));
    }

    /** False for a remote that was used earlier, and while a policy waits. Such a one only has text taken back from it. */
    boolean mayGetMore() {
        return !PolicyHold.isOn(repository())
                && find(repository()).map(Remote::url).equals(Optional.of(url()));
    }

    static Optional<Remote> find(Repository repository) {
        Settings settings = repository.settings();
        Map<String, String> remotes = settings.remotes();
        Optional<String> code = settings.codeRemote();
        return settings.remote().or(() -> code).map(name -> {
            String url = remotes.getOrDefault(name, name);
            return new Remote(repository, name, url, code.orElse(name.equals(url) ? null : name));
        });
    }

    static Remote require(Repository repository) {
        return find(repository)
                .orElseThrow(
                        () -> new RekalException(
                                "there is no remote to share through. Add 'origin', or name one with 'git config rekal.remote NAME'."));
    }

    /** The remote at an address that was shared through before. If git still has a name for it, that is used. */
    static Remote at(Repository repository, String url) {
        String name = repository.settings().remotes().entrySet().stream()
                .filter(remote -> remote.getValue().equals(url))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(url);
        return new Remote(repository, name, url, null);
    }

    /** Without any password. */
    String label() {
        return Urls.withoutUser(name);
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
        if (codeRemote == null) {
            return Map.of();
        }
        String prefix = "refs/remotes/" + codeRemote + "/";
        return repository.git().run("for-each-ref", "--format=%(objectname) %(refname)", prefix).lines().stream()
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(pair -> pair[1].substring(prefix.length()), pair -> pair[0]));
    }

    /**
     * The commits whose history this remote's readers can see: the tips of its own branches, given as {@code refs}, and
     * those of the code's remote. Where a tip has not been fetched yet, the branch's tracking ref is used.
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

    /** Adds a commit for each pack to a chain in the cache, and returns the chain's new end. */
    Tip commit(List<byte[]> packs, Tip start) {
        PrivateRepository cache = cache();
        Map<String, String> identity = identity();
        Tip tip = start;
        for (byte[] pack : packs) {
            Git.Result blob = cache.git().raw(new String(pack, ISO_8859_1), "hash-object", "-w", "--stdin");
            Git.Result tree = cache.git().raw("100644 blob " + blob.output().strip() + "\t" + FILE + "\n", "mktree");
            Optional<String> parent = Optional.of(tip.commit()).filter(sha -> !sha.isEmpty());
            long number = tip.number() + 1;
            String commit = cache.commit(tree.output().strip(), parent, "Pack " + number + "\n", identity);
            tip = new Tip(commit, number, Canonical.hex(pack));
        }
        return tip;
    }

    /** The user's name and address as git's variables, if git has them. Some servers refuse anyone else's commits. */
    private Map<String, String> identity() {
        Git.Result ident =
                repository.git().with("-c", "user.useConfigOnly=true").run("var", "GIT_COMMITTER_IDENT");
        Matcher user = IDENTITY.matcher(ident.output());
        Map<String, String> variables = new HashMap<>();
        if (user.matches()) {
            for (String role : List.of("GIT_AUTHOR", "GIT_COMMITTER")) {
                variables.put(role + "_NAME", user.group(1));
                variables.put(role + "_EMAIL", user.group(2));
            }
        }
        return variables;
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
     * A git for the cache that reaches the remote as the user's own does. Conditional includes and a worktree's
     * settings do not apply to the cache, so they are passed as variables. Other users could read arguments.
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
