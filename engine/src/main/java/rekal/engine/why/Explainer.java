package rekal.engine.why;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.AsyncTask;
import rekal.capture.Progress;
import rekal.capture.git.Blame;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.index.StoreCaches;
import rekal.index.link.EditCatalog;
import rekal.index.link.Footprint;
import rekal.index.link.LinkedCommit;
import rekal.index.lucene.Snapshot;
import rekal.search.Provenance;
import rekal.search.why.CommitOrigins;
import rekal.search.why.Explanation;
import rekal.search.why.Finding;
import rekal.search.why.LineOrigins;
import rekal.search.why.Quotes;

/** Answers "why", for one caller. */
@API(status = INTERNAL)
public record Explainer(Repository repository, StoreCaches caches) {
    /** The sessions of a finding. */
    private record Members(StoredSession family, StoredSession member, Footprint footprint) {}

    public Explanation explain(String text, int limit, Progress progress) {
        WhyTarget target = WhyTarget.parse(repository, text);
        // git blames while the links are checked.
        AsyncTask<List<Blame>> blaming = AsyncTask.start(
                () -> target instanceof WhyTarget.Stretch(String path, List<String> file, int first, int last)
                        ? Blame.of(repository, path, file, first, last)
                        : List.of());
        Provenance provenance = caches.provenance(repository, progress);
        return switch (target) {
            case WhyTarget.Commits commits -> explain(commits, provenance, limit);
            case WhyTarget.Stretch stretch ->
                explain(
                        stretch,
                        blaming.result(),
                        captureFor(blaming.result()) ? caches.links().complete(repository, progress) : provenance,
                        limit);
        };
    }

    /** No commit has captured the conversation behind lines that are not committed. Returns whether anything was new. */
    private boolean captureFor(List<Blame> lines) {
        return lines.stream().anyMatch(line -> line.commit() == null)
                && Store.of(repository).isWritable()
                && new Checkpointer(repository)
                        .ifEnabled("why", Progress.NONE)
                        .filter(report -> report.sessions() > 0)
                        .isPresent();
    }

    private Explanation explain(WhyTarget.Commits target, Provenance provenance, int limit) {
        CommitOrigins origins =
                new CommitOrigins(new History(repository), caches.links().catalog(repository), provenance.links());
        Map<String, String> subjects = repository.subjects(target.commits());
        List<Finding> each = origins.of(target.commits(), subjects);
        List<Finding> findings = Finding.byFamily(each);
        String named = target.named();
        return new Explanation(
                named,
                named == null ? null : subjects.get(named),
                null,
                target.commits().size(),
                (int) each.stream().map(Finding::commits).distinct().count(),
                findings.size(),
                sources(findings.stream().limit(limit).toList(), provenance, _ -> false),
                findings.isEmpty() && named != null ? sources(origins.near(named), provenance, _ -> false) : List.of());
    }

    private Explanation explain(WhyTarget.Stretch target, List<Blame> blamed, Provenance provenance, int limit) {
        History history = new History(repository);
        EditCatalog catalog = caches.links().catalog(repository);
        List<Finding> each =
                new LineOrigins(history, catalog, provenance.links(), target.path(), target.file()).of(blamed);
        List<Finding> findings = Finding.byFamily(each);
        // Where a later commit only moved or wrapped the lines, the one that they were written for is meant.
        List<String> writtenFor = findings.size() == 1 && each.size() == blamed.size()
                ? findings.getFirst().commits()
                : List.of();
        List<String> commits = writtenFor.isEmpty()
                ? blamed.stream()
                        .map(line -> requireNonNullElse(line.commit(), ""))
                        .distinct()
                        .toList()
                : writtenFor;
        String commit = commits.size() == 1 && !commits.getFirst().isEmpty() ? commits.getFirst() : null;
        IntPredicate blank = number -> target.file().get(number - 1).isBlank();
        return new Explanation(
                commit,
                commit == null ? null : repository.subjects(commits).get(commit),
                target.path(),
                (int) blamed.stream().filter(line -> !line.text().isBlank()).count(),
                each.size(),
                findings.size(),
                sources(findings.stream().limit(limit).toList(), provenance, blank),
                findings.isEmpty() && commit != null
                        ? sources(
                                new CommitOrigins(history, catalog, provenance.links()).of(commits, Map.of()),
                                provenance,
                                blank)
                        : List.of());
    }

    private List<Explanation.Source> sources(List<Finding> findings, Provenance provenance, IntPredicate blank) {
        if (findings.isEmpty()) {
            return List.of();
        }
        List<Members> members = caches.index()
                .read(repository, Progress.NONE, (snapshot, _) -> members(findings, snapshot, provenance));
        Map<String, List<StoredTurn>> turns = turns(members);
        Function<StoredSession, Quotes.Dialogue> dialogue =
                session -> new Quotes.Dialogue(session.id(), turns.getOrDefault(session.id(), List.of()));
        return IntStream.range(0, findings.size())
                .mapToObj(at -> {
                    Finding finding = findings.get(at);
                    Members of = members.get(at);
                    LinkedCommit.Link link = finding.link();
                    return new Explanation.Source(
                            of.family(),
                            of.footprint(),
                            link.evidence(),
                            finding.commits(),
                            finding.spans(blank),
                            Quotes.of(finding, dialogue.apply(of.family()), dialogue.apply(of.member())),
                            new Explanation.Place(
                                    of.member().id(),
                                    link.turn(),
                                    link.time() == 0 ? null : Instant.ofEpochMilli(link.time())));
                })
                .toList();
    }

    private static List<Members> members(List<Finding> findings, Snapshot snapshot, Provenance provenance)
            throws IOException {
        List<List<Integer>> groups = findings.stream()
                .map(finding -> snapshot.families().group(finding.link().family()))
                .toList();
        List<Footprint> footprints = provenance.footprints(snapshot, groups);
        List<Members> members = new ArrayList<>();
        for (int at = 0; at < findings.size(); at++) {
            members.add(new Members(
                    snapshot.family(groups.get(at)),
                    snapshot.session(findings.get(at).link().member()),
                    footprints.get(at)));
        }
        return members;
    }

    private Map<String, List<StoredTurn>> turns(List<Members> members) {
        Map<String, Integer> whole = new HashMap<>();
        members.forEach(of -> Stream.of(of.family(), of.member()).forEach(session -> whole.put(session.id(), 0)));
        return Ledger.read(Store.of(repository), ledger -> new Sessions(ledger).turns(whole));
    }
}
