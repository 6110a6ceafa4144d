package rekal.engine.why;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Blame;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.engine.trace.CommitOrigins;
import rekal.engine.trace.Contribution;
import rekal.engine.trace.LineHistory;
import rekal.engine.trace.LineOrigins;
import rekal.engine.trace.RelatedEdits;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineWeights;
import rekal.index.link.Links;
import rekal.search.why.CodeContext;
import rekal.search.why.CodePlace;
import rekal.search.why.CodeWriter;
import rekal.search.why.Explanation;
import rekal.search.why.NoteEvidence;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyEvidence;

/** Traces lines of a file. */
record LineTracer(History history, EditCatalog catalog, Links links) {
    /** What git alone tells: each line's commit, and the past of the most telling line. */
    record Blamed(List<Blame> lines, List<LineHistory.Form> forms) {
        static Blamed of(Repository repository, WhyTarget.Lines target) {
            List<Blame> lines =
                    Blame.of(repository, target.at(), target.path(), target.file(), target.first(), target.last());
            Map<String, Long> shares = lines.stream()
                    .collect(Collectors.groupingBy(line -> String.valueOf(line.commit()), Collectors.counting()));
            Blame telling = lines.stream()
                    .max(Comparator.<Blame>comparingLong(line -> shares.getOrDefault(String.valueOf(line.commit()), 0L))
                            .thenComparingDouble(line -> LineWeights.weight(line.text())))
                    .orElseThrow();
            return new Blamed(
                    lines,
                    telling.text().isBlank()
                            ? List.of()
                            : LineHistory.of(repository, target.path(), target.file(), telling));
        }
    }

    private record Origin(LineHistory.Form form, Contribution contribution) {
        boolean isChanged() {
            return form.similarity() < 1;
        }
    }

    Trace trace(WhyTarget.Lines target, Blamed blamed) {
        List<Contribution> each =
                new LineOrigins(history, catalog, links, target.path(), target.file()).of(blamed.lines());
        List<Contribution> own = Contribution.byFamily(each);
        List<Origin> origins = blamed.forms().stream()
                .skip(1)
                .flatMap(form -> new LineOrigins(history, catalog, links, form.path(), form.file())
                        .of(List.of(form.line())).stream().map(contribution -> new Origin(form, contribution)))
                .toList();

        Map<Integer, WhyAnswer.Detour> detours = new HashMap<>();
        own.stream()
                .filter(contribution -> otherFile(contribution, target) != null
                        && blamed.lines().stream().noneMatch(line -> line.path().equals(contribution.writtenTo())))
                .forEach(contribution -> detours.put(
                        contribution.link().family(), new WhyAnswer.Detour(contribution.writtenTo(), false)));
        Map<Integer, Contribution> all = new LinkedHashMap<>();
        own.forEach(contribution -> all.put(contribution.link().family(), contribution));
        for (Origin origin : origins) {
            Contribution contribution = origin.contribution();
            if (all.putIfAbsent(
                            contribution.link().family(),
                            new Contribution(
                                    contribution.link(), contribution.commits(), List.of(), contribution.writtenTo()))
                    == null) {
                detours.put(
                        contribution.link().family(),
                        new WhyAnswer.Detour(otherFile(contribution, target), origin.isChanged()));
            }
        }

        // A line that a person has changed since is not a session's, though the session may still have its reason.
        List<Contribution> made = own.isEmpty() ? List.of() : List.copyOf(all.values());
        String commit = onlyCommit(
                blamed.lines(),
                own.size() == 1 && each.size() == blamed.lines().size()
                        ? own.getFirst().commits()
                        : List.of());
        String subject = commit == null ? null : subjectOf(commit, blamed);
        List<Contribution> nearby = own.isEmpty() ? nearby(all.values(), commit) : List.of();
        return new Trace(
                new Explanation(
                        commit,
                        subject,
                        target.path(),
                        (int) blamed.lines().stream()
                                .filter(line -> !line.text().isBlank())
                                .count(),
                        each.size(),
                        made.size(),
                        List.of(),
                        List.of()),
                made,
                nearby,
                detours,
                new WhyEvidence(
                        CodeContext.ofLines(
                                target.path(),
                                target.file(),
                                target.first(),
                                target.last(),
                                requireNonNullElse(subject, "")),
                        writers(target, blamed, own, origins),
                        messages(blamed),
                        true,
                        target.at() == null),
                noteEvidence(target, blamed, each, origins),
                number -> target.file().get(number - 1).isBlank());
    }

    private static NoteEvidence noteEvidence(
            WhyTarget.Lines target, Blamed blamed, List<Contribution> own, List<Origin> origins) {
        List<Contribution> all = Stream.concat(own.stream(), origins.stream().map(Origin::contribution))
                .toList();
        Set<String> paths = Stream.concat(
                        blamed.lines().stream().map(Blame::path),
                        all.stream().flatMap(contribution -> Stream.ofNullable(contribution.writtenTo())))
                .collect(Collectors.toSet());
        List<CodePlace> places = new ArrayList<>();
        places.add(new CodePlace(
                target.path(), paths, target.file(), target.first(), target.last(), blamed.lines(), false));
        for (LineHistory.Form form : blamed.forms().stream().skip(1).toList()) {
            Blame line = form.line();
            places.add(new CodePlace(
                    form.path(),
                    Stream.concat(paths.stream(), Stream.of(line.path())).collect(Collectors.toSet()),
                    form.file(),
                    line.number(),
                    line.number(),
                    List.of(line),
                    form.similarity() < 1));
        }
        return new NoteEvidence(
                all.stream().map(contribution -> contribution.link().family()).collect(Collectors.toSet()),
                all.stream()
                        .flatMap(contribution -> contribution.commits().stream())
                        .collect(Collectors.toSet()),
                own.stream().anyMatch(contribution -> contribution.commits().isEmpty()),
                places);
    }

    /** For lines that no session wrote: those that wrote an earlier form of them, or else those with a part in their commit. */
    private List<Contribution> nearby(Collection<Contribution> earlier, @Nullable String commit) {
        if (earlier.isEmpty() && commit != null && links.commits().containsKey(commit)) {
            return new CommitOrigins(history, catalog, links).of(List.of(commit));
        }
        return List.copyOf(earlier);
    }

    private static @Nullable String otherFile(Contribution contribution, WhyTarget.Lines target) {
        return target.path().equals(contribution.writtenTo()) ? null : contribution.writtenTo();
    }

    /** Where a later commit only moved or wrapped the lines, the one that they were written for is meant. */
    private static @Nullable String onlyCommit(List<Blame> lines, List<String> writtenFor) {
        List<String> commits = writtenFor.isEmpty()
                ? lines.stream()
                        .map(line -> requireNonNullElse(line.commit(), ""))
                        .distinct()
                        .toList()
                : writtenFor;
        return commits.size() == 1 && !commits.getFirst().isEmpty() ? commits.getFirst() : null;
    }

    private @Nullable String subjectOf(String commit, Blamed blamed) {
        return messages(blamed).stream()
                .map(WhyEvidence.Message::commit)
                .filter(diff -> diff.sha().equals(commit))
                .map(CommitDiff::subject)
                .findFirst()
                .orElseGet(() -> history.repository().subjects(List.of(commit)).get(commit));
    }

    private static List<WhyEvidence.Message> messages(Blamed blamed) {
        return blamed.forms().stream()
                .flatMap(form -> Stream.ofNullable(form.commit())
                        .map(commit -> new WhyEvidence.Message(commit, form.similarity() < 1)))
                .toList();
    }

    private List<CodeWriter> writers(
            WhyTarget.Lines target, Blamed blamed, List<Contribution> own, List<Origin> origins) {
        Set<String> paths = Stream.concat(
                        Stream.of(target.path()), blamed.lines().stream().map(Blame::path))
                .collect(Collectors.toSet());
        List<CodeWriter> writers = new ArrayList<>();
        for (Contribution contribution : own.subList(0, Math.min(own.size(), WhyEvidence.MOST_WRITERS))) {
            List<CodeWriter.Anchor> edits =
                    RelatedEdits.of(contribution, catalog, RelatedEdits.near(contribution, target.file(), paths));
            writers.add(new CodeWriter(contribution.link().family(), edits, contribution.commit(), false));
        }
        for (Origin origin : origins) {
            Contribution contribution = origin.contribution();
            LineHistory.Form form = origin.form();
            if (own.stream()
                    .noneMatch(
                            same -> same.link().family() == contribution.link().family()
                                    && same.link().turn() == contribution.link().turn())) {
                List<CodeWriter.Anchor> edits = RelatedEdits.of(
                        contribution,
                        catalog,
                        RelatedEdits.near(
                                contribution, form.file(), Set.of(form.line().path())));
                writers.add(
                        new CodeWriter(contribution.link().family(), edits, contribution.commit(), origin.isChanged()));
            }
        }
        return writers;
    }
}
