package rekal.engine.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.AsyncTask;
import rekal.capture.Limit;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.redact.Redactor;
import rekal.engine.core.ReadView;
import rekal.index.line.LineSnapshot;
import rekal.index.link.EditCatalog;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.message.MessageSnapshot;
import rekal.search.Provenance;
import rekal.search.check.Audience;
import rekal.search.check.Authors;
import rekal.search.check.Baseline;
import rekal.search.check.ChangeAnalysis;
import rekal.search.check.Checker;
import rekal.search.check.Finding;
import rekal.search.check.Memory;

/** Checks changes against the record, for one caller. */
public record Checks(ReadView view) {
    /** Who made a change, and what its reader may be told. */
    public record Parties(Authors authors, Audience audience) {}

    /** Names the parties, by the numbers that a snapshot gives the sessions. */
    public interface PartyFinder {
        Parties in(IndexSnapshot snapshot) throws IOException;
    }

    /** All that is found out about a change before it is known who will read the findings. */
    record Examined(ChangeAnalysis change, @Nullable String base, Provenance provenance, Authors authors) {}

    public CheckReport of(CheckRequest request) {
        Diff diff = diffOf(request);
        List<Finding> findings =
                examine(diff).map(change -> findingsOf(change, Audience.OWNER)).orElse(List.of());
        return CheckReport.of(diff.files().size(), findings, request.limit());
    }

    Diff diffOf(CheckRequest request) {
        Repository repository = view.repository();
        try {
            if (request.target() != null) {
                return Diff.of(request.target(), repository);
            }
            return request.staged() ? Diff.ofStaged(repository) : Diff.ofWorkTree(repository);
        } catch (Limit.Exceeded cause) {
            throw new RekalException(
                    "cannot check this change: " + cause.getMessage()
                            + ". Check a part of it, with a range or --staged.",
                    cause);
        }
    }

    /** Empty if it has nothing to check. */
    Optional<Examined> examine(Diff diff) {
        Repository repository = view.repository();
        AsyncTask<List<String>> commits = AsyncTask.start(() -> diff.commits(repository));
        AsyncTask<Long> until = AsyncTask.start(() -> diff.uncommitted()
                ? Long.MAX_VALUE
                : repository.commitTimes(List.of(requireNonNull(diff.head()))).values().stream()
                        .mapToLong(time -> time.plusSeconds(1).toEpochMilli() - 1)
                        .findFirst()
                        .orElseThrow());
        ChangeAnalysis change = new ChangeAnalysis(diff.files(), true);
        if (change.isEmpty()) {
            return Optional.empty();
        }
        if (diff.uncommitted()) {
            view.captureNewTurns("watch");
        }
        Provenance provenance = view.allLinksWith(commits.result());
        Authors authors = new AuthorFinder(repository, view.catalog(), provenance.links())
                .of(diff, commits.result(), until.result());
        return Optional.of(new Examined(change, diff.base(), provenance, authors));
    }

    List<Finding> findingsOf(Examined examined, Audience audience) {
        return weigh(
                examined.change(),
                examined.base(),
                examined.provenance(),
                _ -> new Parties(examined.authors(), audience));
    }

    /** For an agent's edit of the work tree. */
    public List<Finding> ofEdit(ChangeAnalysis change, PartyFinder parties) {
        return change.isEmpty()
                ? List.of()
                : weigh(change, view.repository().headCommit().orElse(null), view.linksIfReady(), parties);
    }

    private List<Finding> weigh(
            ChangeAnalysis change, @Nullable String base, Provenance provenance, PartyFinder finder) {
        Repository repository = view.repository();
        EditCatalog catalog = view.catalog();
        boolean fromHead = Objects.equals(base, repository.headCommit().orElse(null));
        List<Finding> findings;
        try (LineSnapshot lines = view.commitLines();
                MessageSnapshot messages = view.commitMessages()) {
            findings = view.index((snapshot, _) -> {
                Parties parties = finder.in(snapshot);
                Memory memory = new Memory(
                        snapshot,
                        view.splitter(),
                        catalog,
                        provenance.links(),
                        fromHead
                                ? provenance.standingIn(snapshot)
                                : provenance.standingIn(snapshot, requireNonNullElse(base, "")),
                        lines,
                        messages,
                        new Baseline(repository, base),
                        parties.audience());
                return new Checker(memory, change, parties.authors()).findings();
            });
        }
        if (findings.isEmpty()) {
            return findings;
        }
        // The code, like a commit's message, may have a secret that was kept out of the conversation.
        Redactor redactor = Redactor.forShowing(repository);
        return findings.stream()
                .map(finding -> finding.rewritten(redactor::redact))
                .toList();
    }
}
