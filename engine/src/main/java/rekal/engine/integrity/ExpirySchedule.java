package rekal.engine.integrity;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Optional;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.TalkAges;
import rekal.capture.policy.Retention;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.WorkerFiles;

/**
 * When talk expires unasked. {@code rekal.keep} alone is no consent, since a slip in it or a team's policy would destroy talk for good.
 * So the store has the period that the user has agreed to.
 */
public record ExpirySchedule(Repository repository) {
    /** Remembers a yes, in place of any earlier one. */
    public void agreeTo(Retention period) {
        SafeFiles.replace(Store.of(repository).expiryConsent(), period + "\n");
    }

    /** Whether the user has agreed to this period, or to a shorter one. */
    public boolean isAgreed(Retention period, Instant now) {
        try {
            return !period.isShorterThan(
                    Retention.parse(SafeFiles.read(Store.of(repository).expiryConsent())), now);
        } catch (RekalException _) {
            // A file that is missing or damaged is no yes.
            return false;
        }
    }

    /** The setting, if talk may expire by it unasked. */
    public Optional<Retention> agreedPeriod(Instant now) {
        try {
            return Optional.of(repository.settings().keep())
                    .filter(period -> !period.isForever() && !isPaused() && isAgreed(period, now));
        } catch (RekalException _) {
            // A wrong value expires nothing, and 'status' names it.
            return Optional.empty();
        }
    }

    /** While the accepted policy is in doubt, a shorter global period may have taken the place of the policy's. */
    public boolean isPaused() {
        return repository.settings().policy().doubt() != null;
    }

    /** An expiry rewrites the ledger, the index and the clone's packs, so it waits until the oldest talk is overdue by the grace. */
    public boolean isDue(Retention period, Instant now) {
        return oldestUpTo(period.cutoff(now).minus(period.grace())).isPresent();
    }

    private Optional<Instant> oldestUpTo(Instant until) {
        return Ledger.read(Store.of(repository), ledger -> new TalkAges(ledger).oldest())
                .filter(oldest -> !oldest.isAfter(until));
    }

    /** For {@code status}: a wrong setting, a failure, or talk that is overdue and that no worker is about to expire. */
    public Optional<String> problem(Instant now) {
        Retention period;
        try {
            period = repository.settings().keep();
        } catch (RekalException wrong) {
            return Optional.of(RekalException.reason(wrong));
        }
        if (period.isForever()) {
            return Optional.empty();
        }
        Store store = Store.of(repository);
        String failure = SafeFiles.read(store.expiryFailure());
        if (!failure.isEmpty()) {
            return Optional.of("the last expiry failed: " + failure.replace('\n', ' '));
        }
        if (isPaused()) {
            return oldestUpTo(period.cutoff(now))
                    .map(oldest -> overdue(period, oldest)
                            + " Nothing expires by itself while it is in doubt which policy you have accepted.");
        }
        if (!isAgreed(period, now)) {
            return oldestUpTo(period.cutoff(now))
                    .map(oldest -> overdue(period, oldest)
                            + " Nothing expires until you agree: 'rekal forget --expired' lists it, and asks.");
        }
        return new WorkerFiles(store).pidAwakeOrDozing().isPresent()
                ? Optional.empty()
                : oldestUpTo(period.cutoff(now).minus(period.grace()))
                        .map(oldest ->
                                overdue(period, oldest) + " No worker is running, so run 'rekal forget --expired'.");
    }

    private String overdue(Retention period, Instant oldest) {
        return "talk is overdue: rekal.keep is " + period + ", and the oldest is from "
                + LocalDate.ofInstant(oldest, repository.environment().zone()) + ".";
    }
}
