package rekal.engine.policy;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.capture.policy.Policy;
import rekal.capture.policy.PolicyFile;
import rekal.capture.policy.Quoted;
import rekal.engine.copy.RemoteAddress;

/**
 * Finds a policy on a remote that wants less shared than this clone would share, as a project's may in a fork. Such a policy is
 * neither trusted nor offered for a yes. It only stops sharing.
 */
final class RemotePolicies {
    /** In the order in which they are taken for a remote's main branch. */
    private static final List<String> USUAL_NAMES = List.of("HEAD", "main", "master", "trunk");

    private static final List<String> USUAL_REMOTES = List.of("origin", "upstream");
    private static final String TRACKING = "refs/remotes/";

    /** As last fetched. {@code name} is such as {@code upstream/main}, and {@code isMain} tells whether it is its remote's main one. */
    private record Branch(String remote, String name, String commit, boolean isMain) {}

    private final Settings settings;
    private final Git git;
    private final Path base;

    /** The fingerprints of the addresses that packs go to. */
    private final Set<String> destination;

    RemotePolicies(Repository repository) {
        settings = repository.settings();
        git = new Git(repository.environment()).with("--no-replace-objects");
        base = RemoteAddress.baseOf(repository);
        destination = settings.remote().or(settings::codeRemote).stream()
                .flatMap(this::fingerprints)
                .collect(Collectors.toSet());
    }

    /** Why nothing may be shared, with what to do. */
    Optional<String> hold() {
        Optional<String> main = Optional.ofNullable(settings.policy().file()).map(PolicyFile::branch);
        return branches().stream()
                .filter(branch -> !main.equals(Optional.of(branch.name())))
                .flatMap(branch -> unmet(branch, main).map(demand -> message(branch, demand)).stream())
                .findFirst();
    }

    private static String message(Branch branch, String demand) {
        String name = Quoted.plain(branch.name());
        return "nothing is shared, since " + Policy.FILE + " on " + name + " " + demand
                + ". Bring that version to the main branch, as by merging " + name + ", push it, and run '"
                + Policy.ACCEPT + "'.";
    }

    /** {@code main} names the branch whose policy counts, if that has one. */
    private Optional<String> unmet(Branch branch, Optional<String> main) {
        Optional<PolicyBlob> blob = PolicyBlob.at(git, branch.commit());
        Optional<String> own = main.map(this::refOf);
        if (blob.isEmpty() || blob.equals(own.flatMap(ref -> PolicyBlob.at(git, ref)))) {
            return Optional.empty();
        }
        Optional<Policy> policy = blob.get().read(git);
        boolean governs = branch.isMain()
                && (isDestination(branch.remote())
                        || policy.flatMap(found -> found.value(Policy.REMOTE))
                                .filter(this::isDestination)
                                .isPresent());
        if (!governs && own.filter(ref -> hasChangedSince(ref, branch, blob)).isEmpty()) {
            return Optional.empty();
        }
        return policy.isPresent() ? unmet(policy.get()) : Optional.of("may want less shared, and cannot be read");
    }

    /** Whether a branch has a version that the main one has not merged. Without a common commit, it may. */
    private boolean hasChangedSince(String main, Branch branch, Optional<PolicyBlob> blob) {
        Git.Result common = git.run("merge-base", main, branch.commit());
        return !common.succeeded() || !blob.equals(PolicyBlob.at(git, common.output().strip()));
    }

    /** What the user has accepted too is met, since a clone's own setting may beat that. */
    private Optional<String> unmet(Policy policy) {
        Policy accepted = settings.policy().accepted();
        for (String key : List.of(Policy.REMOTE, Policy.SHARE)) {
            Optional<String> asked = policy.value(key);
            if (asked.isPresent() && !asked.equals(accepted.value(key)) && !follows(key, asked.get())) {
                return Optional.of("sets " + key + " to " + PolicyTerms.shown(asked.get()) + ", unlike this clone");
            }
        }
        return policy.redactions().stream()
                .filter(pattern -> !settings.redactions().contains(pattern)
                        && !accepted.redactions().contains(pattern))
                .findFirst()
                .map(_ -> "has a pattern to redact that this clone lacks");
    }

    private boolean follows(String key, String value) {
        if (key.equals(Policy.REMOTE)) {
            return isDestination(value);
        }
        return switch (value) {
            case "notes" -> settings.sharesOnlyNotes();
            case "false" -> !settings.share();
            default -> true;
        };
    }

    private boolean isDestination(String remote) {
        return fingerprints(remote).anyMatch(destination::contains);
    }

    /** For a remote's name, or an address. */
    private Stream<String> fingerprints(String remote) {
        return Stream.concat(
                        Stream.of(settings.remotes().getOrDefault(remote, remote)),
                        settings.values().getOrDefault("remote." + remote + ".pushurl", List.of()).stream())
                .map(address -> RemoteAddress.fingerprint(address, base));
    }

    private String refOf(String main) {
        boolean isTracking = settings.remotes().keySet().stream().anyMatch(remote -> main.startsWith(remote + "/"));
        return (isTracking ? TRACKING : "refs/heads/") + main;
    }

    /** Those that may be the main one, of the remotes that get the packs or have a usual name. */
    private List<Branch> branches() {
        return settings.remotes().keySet().stream()
                .filter(remote -> USUAL_REMOTES.contains(remote) || isDestination(remote))
                .sorted()
                .flatMap(remote -> branchesOf(remote).stream())
                .toList();
    }

    private List<Branch> branchesOf(String remote) {
        List<String> refs =
                USUAL_NAMES.stream().map(name -> TRACKING + remote + "/" + name).toList();
        Map<String, String[]> found = new HashMap<>();
        git.require(Stream.concat(
                                Stream.of("for-each-ref", "--format=%(refname) %(objectname) %(symref)"), refs.stream())
                        .toArray(String[]::new))
                .lines()
                .stream()
                .map(line -> line.split(" ", 3))
                .forEach(fields -> found.put(fields[0], fields));
        List<String> existing = refs.stream().filter(found::containsKey).toList();
        return existing.stream()
                .map(found::get)
                .map(fields -> new Branch(
                        remote,
                        (fields[2].isEmpty() ? fields[0] : fields[2]).replaceFirst("^refs/[^/]+/", ""),
                        fields[1],
                        fields[0].equals(existing.getFirst())))
                .toList();
    }
}
