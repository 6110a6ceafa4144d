package rekal.engine.share;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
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

    /** The repository's own settings name its credentials and proxies. */
    private static final Map<String, String> CACHE =
            Map.of("config", "[include]\npath = ../../config\n[core]\nbare = true\n");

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

    /** The tips of the code's remote. Where {@code refs} are its own, a tracking ref stands in only for a tip that was not fetched yet. */
    Collection<String> codeTips(Map<String, String> refs) {
        Map<String, String> tracked = trackedTips();
        if (!name.equals(codeRemote)) {
            return tracked.values();
        }
        Map<String, String> known = repository.resolve(refs.values());
        return refs.entrySet().stream()
                .filter(ref -> ref.getKey().startsWith(HEADS))
                .flatMap(ref -> Optional.ofNullable(known.get(ref.getValue()))
                        .or(() -> Optional.ofNullable(tracked.get(ref.getKey().substring(HEADS.length()))))
                        .stream())
                .toList();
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
            SafeFiles.delete(cache.folder());
            tips.keySet()
                    .forEach(ref -> Optional.of(fetch(cache(), address, List.of(ref)))
                            .filter(result -> !result.succeeded())
                            .ifPresent(result -> failures.put(ref, result.complaint())));
        }
        return failures;
    }

    private static Git.Result fetch(PrivateRepository cache, String address, List<String> refs) {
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

    private static Git online(PrivateRepository cache) {
        return cache.in(Git.online(cache.environment()));
    }

    private Git.Result checked(String action, Git.Result result) {
        if (!result.succeeded()) {
            throw new RekalException("cannot " + action + " " + label() + ": " + result.complaint()
                    + "\nNothing is lost. Try again when that is mended.");
        }
        return result;
    }
}
