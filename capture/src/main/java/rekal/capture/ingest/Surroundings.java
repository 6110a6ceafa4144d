package rekal.capture.ingest;

import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Ulid;
import rekal.capture.redact.Redactor;
import rekal.capture.store.Store;

/** What any writer of conversations must know of the repository: its places, its redaction and its user. */
record Surroundings(
        Repository repository,
        Places places,
        Scrubber scrubber,
        @Nullable String email) {
    /** As the caller sees them, outside a commit. */
    static Surroundings of(Repository repository) {
        return of(repository, repository.settings(), List.of(repository.environment()), List.of());
    }

    static Surroundings of(
            Repository repository, Settings settings, List<Environment> callers, List<Path> committedIn) {
        Places places = Places.update(Store.of(repository), repository, settings, callers, committedIn);
        Scrubber scrubber = new Scrubber(Redactor.of(repository, settings, callers), places);
        Environment environment = repository.environment();
        return new Surroundings(
                repository,
                places,
                scrubber,
                scrubber.name(settings.email()
                        .or(() -> environment.variable("GIT_AUTHOR_EMAIL"))
                        .or(() -> environment.variable("EMAIL"))
                        .orElse(null)));
    }

    /** {@code grown} gets the id of each session that is new or grows. */
    BatchBuilder.Context context(Ledger ledger, List<CommitPoint> commits, Instant now, Set<String> grown) {
        return new BatchBuilder.Context(
                ledger,
                scrubber,
                new Checkpoints(repository, commits, scrubber, email),
                new Ulid(),
                email,
                now,
                grown,
                new LinkedHashMap<>());
    }
}
