package rekal.engine.policy;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.capture.policy.PatternCheck;
import rekal.capture.policy.Policy;
import rekal.capture.policy.PolicyFile;
import rekal.capture.policy.PolicyState;
import rekal.capture.policy.Quoted;

/**
 * Where a clone stands with its team's policy.
 *
 * @param state {@code none}, {@code holds}, {@code waits} or {@code refused}
 * @param branch the one that the file was read from; null if there is no such file
 * @param terms while it waits, what a yes would mean
 * @param ignored the keys that no policy may set
 */
public record PolicyStatus(
        String state, @Nullable String branch, boolean blocksSharing, List<String> terms, List<String> ignored) {
    private static final int MAX_NAMED_KEYS = 20;

    public static PolicyStatus of(Repository repository) {
        Settings settings = repository.settings();
        PolicyState policy = settings.policy();
        PolicyFile file = policy.file();
        return new PolicyStatus(
                stateOf(policy),
                file == null || file.branch().isEmpty() ? null : file.branch(),
                hold(repository).isPresent(),
                policy.waits() ? new PolicyTerms(settings).sentences() : List.of(),
                file == null ? List.of() : file.ignored());
    }

    /** Why nothing may be shared now, with what to do: for the main branch's policy, or for another that a remote has. */
    public static Optional<String> hold(Repository repository) {
        return repository.settings().policy().hold().or(() -> new RemotePolicies(repository).hold());
    }

    private static String stateOf(PolicyState policy) {
        if (policy.isRefused()) {
            return "refused";
        }
        if (policy.waits()) {
            return "waits";
        }
        return policy.file() == null && policy.acceptance() == null ? "none" : "holds";
    }

    /** What needs someone's attention, each with what to do. */
    public static List<String> problems(Repository repository) {
        Settings settings = repository.settings();
        PolicyState policy = settings.policy();
        PolicyFile file = policy.file();
        List<String> problems = new ArrayList<>();
        if (file == null) {
            uncommitted(repository).ifPresent(problems::add);
        } else {
            file.faults()
                    .forEach(fault ->
                            problems.add(file.label() + " cannot be accepted, so nothing is shared: " + fault));
            if (policy.waits()) {
                problems.add(file.label() + " waits for your yes"
                        + (policy.hold().isPresent() ? ", and nothing is shared until then" : "") + ". Run '"
                        + Policy.ACCEPT + "'.");
            }
            ignoredKeys(file).ifPresent(problems::add);
        }
        if (!policy.isRefused() && !policy.waits()) {
            policy.hold().ifPresent(problems::add);
            policy.accepted()
                    .redactions()
                    .forEach(pattern -> PatternCheck.fault(pattern)
                            .ifPresent(fault -> problems.add("the policy's pattern " + Quoted.of(pattern) + " " + fault
                                    + ", so it redacts nothing. Mend it in " + Policy.FILE + ".")));
        }
        if (policy.hold().isEmpty()) {
            new RemotePolicies(repository).hold().ifPresent(problems::add);
        }
        SettingStatus.all(settings).stream()
                .filter(setting -> setting.policyValue() != null
                        && setting.origin().equals("clone")
                        && List.of("rekal.remote", "rekal.share").contains(setting.key()))
                .forEach(setting -> problems.add(
                        "this clone's own " + setting.key() + ", " + Quoted.of(String.valueOf(setting.value()))
                                + ", beats the policy's " + Quoted.of(String.valueOf(setting.policyValue()))
                                + ". To follow the policy: git config --unset-all " + setting.key()));
        return problems;
    }

    private static Optional<String> uncommitted(Repository repository) {
        return Optional.ofNullable(repository.workTree())
                .filter(root -> Files.exists(root.resolve(Policy.FILE), LinkOption.NOFOLLOW_LINKS))
                .map(_ -> "the work tree's " + Policy.FILE + " counts only once it is committed to the main branch"
                        + (repository.settings().remotes().isEmpty() ? "." : ", and pushed."));
    }

    private static Optional<String> ignoredKeys(PolicyFile file) {
        int more = file.ignored().size() - MAX_NAMED_KEYS;
        return file.ignored().isEmpty()
                ? Optional.empty()
                : Optional.of(file.label() + " has keys that are ignored: "
                        + file.ignored().stream()
                                .limit(MAX_NAMED_KEYS)
                                .map(Quoted::plain)
                                .collect(Collectors.joining(", "))
                        + (more > 0 ? " and " + more + " more" : "")
                        + ". A policy sets only remote, share, recall, redact and keep, below [rekal].");
    }
}
