package rekal.capture.policy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the main branch asks for, beside what the user has said yes to.
 *
 * @param file null if the main branch has none
 * @param acceptance null if this user has accepted none in this clone
 * @param waitingPatterns those of the file that do not hold yet, each with the reason
 * @param doubt why an earlier yes cannot be gone by, as a sentence; null if it can, or if there is none
 */
public record PolicyState(
        @Nullable PolicyFile file,
        @Nullable Acceptance acceptance,
        Map<String, String> waitingPatterns,
        @Nullable String doubt) {
    public static final PolicyState NONE = new PolicyState(null, null, Map.of(), null);

    /** Weighs the file against the yes. {@code marked} says whether the clone's config says that a policy was accepted, by whomever. */
    public static PolicyState of(
            Optional<PolicyFile> file, Optional<Acceptance> acceptance, boolean marked, RemoteCheck remotes) {
        Policy accepted = acceptance.map(Acceptance::policy).orElse(Policy.EMPTY);
        List<String> added = file.stream()
                .flatMap(found -> found.policy().redactions().stream())
                .filter(pattern -> !accepted.redactions().contains(pattern))
                .toList();
        // A remote's name turns into a path once that remote is removed.
        Optional<String> doubt = marked && acceptance.isEmpty()
                ? Optional.of("this clone has accepted a policy, of which your home folder has no record. Accept the"
                        + " main branch's with '" + Policy.ACCEPT + "', or go without one: git config --unset-all "
                        + Acceptance.KEY)
                : accepted.value(Policy.REMOTE).flatMap(remotes::refusal).map("the accepted policy's "::concat);
        return new PolicyState(
                file.map(found -> found.policy()
                                .value(Policy.REMOTE)
                                .flatMap(remotes::refusal)
                                .map(found::withFault)
                                .orElse(found))
                        .orElse(null),
                acceptance.orElse(null),
                PatternCheck.waiting(added),
                doubt.orElse(null));
    }

    public Policy accepted() {
        return acceptance == null ? Policy.EMPTY : acceptance.policy();
    }

    /** What the main branch asks for. */
    public Policy asked() {
        return file == null ? Policy.EMPTY : file.policy();
    }

    /** What holds: the accepted policy, and the patterns that need no yes. */
    public Policy inForce() {
        return new Policy(
                accepted().values(),
                Stream.concat(
                                accepted().redactions().stream()
                                        .filter(pattern ->
                                                PatternCheck.fault(pattern).isEmpty()),
                                asked().redactions().stream()
                                        .filter(pattern -> !waitingPatterns.containsKey(pattern)
                                                && !accepted().redactions().contains(pattern)))
                        .toList());
    }

    /** Whether the file cannot be accepted as it is. */
    public boolean isRefused() {
        return file != null && !file.faults().isEmpty();
    }

    /** Whether the file asks for something that needs a yes. Dropping a pattern does. */
    public boolean waits() {
        return file != null
                && !isRefused()
                && (!asked().values().equals(accepted().values())
                        || !waitingPatterns.isEmpty()
                        || !asked().redactions().containsAll(accepted().redactions())
                        || (doubt != null && acceptance == null));
    }

    /** Why nothing may be shared now, with what to do. The team may want its talk elsewhere, or less of it shared, and a push is final. */
    public Optional<String> hold() {
        if (file != null && isRefused()) {
            return Optional.of("nothing is shared until " + file.label() + " is mended: "
                    + file.faults().getFirst());
        }
        boolean restricts = asked().value(Policy.REMOTE).isPresent()
                || !asked().value(Policy.SHARE).orElse("true").equals("true")
                || !waitingPatterns.isEmpty();
        if (file != null && waits() && restricts) {
            return Optional.of("nothing is shared while " + file.label() + " waits for your yes. 'rekal status' shows"
                    + " what it asks, and '" + Policy.ACCEPT + "' accepts it.");
        }
        return Optional.ofNullable(doubt).map("nothing is shared, since "::concat);
    }
}
