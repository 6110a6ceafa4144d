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
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Ulid;
import rekal.capture.reader.AgentReader;
import rekal.capture.redact.Redactor;
import rekal.capture.store.Store;

/** What any writer of conversations must know of the repository: its places, its redaction and its user. */
record CaptureContext(
        Repository repository,
        List<? extends AgentReader> agents,
        Places places,
        Scrubber scrubber,
        @Nullable String email) {
    /** As the caller sees them, outside a commit. */
    static CaptureContext of(Repository repository, List<? extends AgentReader> agents) {
        return of(repository, agents, List.of(repository.environment()), List.of());
    }

    static CaptureContext of(
            Repository repository,
            List<? extends AgentReader> agents,
            List<Environment> callers,
            List<Path> committedIn) {
        Settings settings = repository.settings();
        Places places = Places.update(repository, agents, settings, callers, committedIn);
        ForgottenHere forgotten = ForgottenHere.of(
                Store.of(repository),
                callers.stream().map(Environment::home).distinct().toList());
        Scrubber scrubber = new Scrubber(Redactor.of(repository, settings, callers), forgotten, places);
        Environment environment = repository.environment();
        return new CaptureContext(
                repository,
                agents,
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
                new CheckpointBuilder(repository, commits, scrubber, email),
                new Ulid(),
                email,
                now,
                grown,
                new LinkedHashMap<>());
    }
}
