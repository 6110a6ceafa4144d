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
import rekal.engine.trace.Finding;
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

    private record Origin(LineHistory.Form form, Finding finding) {
        boolean isChanged() {
            return form.similarity() < 1;
        }
    }

    Trace trace(WhyTarget.Lines target, Blamed blamed) {
        List<Finding> each = new LineOrigins(history, catalog, links, target.path(), target.file()).of(blamed.lines());
        List<Finding> own = Finding.byFamily(each);
        List<Origin> origins = blamed.forms().stream()
                .skip(1)
                .flatMap(form -> new LineOrigins(history, catalog, links, form.path(), form.file())
                        .of(List.of(form.line())).stream().map(finding -> new Origin(form, finding)))
                .toList();

        Map<Integer, WhyAnswer.Detour> detours = new HashMap<>();
        own.stream()
                .filter(finding -> otherFile(finding, target) != null
                        && blamed.lines().stream().noneMatch(line -> line.path().equals(finding.writtenTo())))
                .forEach(finding ->
                        detours.put(finding.link().family(), new WhyAnswer.Detour(finding.writtenTo(), false)));
        Map<Integer, Finding> all = new LinkedHashMap<>();
        own.forEach(finding -> all.put(finding.link().family(), finding));
        for (Origin origin : origins) {
            Finding finding = origin.finding();
            if (all.putIfAbsent(
                            finding.link().family(),
                            new Finding(finding.link(), finding.commits(), List.of(), finding.writtenTo()))
                    == null) {
                detours.put(
                        finding.link().family(), new WhyAnswer.Detour(otherFile(finding, target), origin.isChanged()));
            }
        }

        // A line that a person has changed since is not a session's, though the session may still have its reason.
        List<Finding> made = own.isEmpty() ? List.of() : List.copyOf(all.values());
        String commit = onlyCommit(
                blamed.lines(),
                own.size() == 1 && each.size() == blamed.lines().size()
                        ? own.getFirst().commits()
                        : List.of());
        String subject = commit == null ? null : subjectOf(commit, blamed);
        List<Finding> nearby = own.isEmpty() ? nearby(all.values(), commit) : List.of();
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
            WhyTarget.Lines target, Blamed blamed, List<Finding> own, List<Origin> origins) {
        List<Finding> all = Stream.concat(own.stream(), origins.stream().map(Origin::finding))
                .toList();
        Set<String> paths = Stream.concat(
                        blamed.lines().stream().map(Blame::path),
                        all.stream().flatMap(finding -> Stream.ofNullable(finding.writtenTo())))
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
                all.stream().map(finding -> finding.link().family()).collect(Collectors.toSet()),
                all.stream().flatMap(finding -> finding.commits().stream()).collect(Collectors.toSet()),
                own.stream().anyMatch(finding -> finding.commits().isEmpty()),
                places);
    }

    /** For lines that no session wrote: those that wrote an earlier form of them, or else those with a part in their commit. */
    private List<Finding> nearby(Collection<Finding> earlier, @Nullable String commit) {
        if (earlier.isEmpty() && commit != null && links.commits().containsKey(commit)) {
            return new CommitOrigins(history, catalog, links).of(List.of(commit));
        }
        return List.copyOf(earlier);
    }

    private static @Nullable String otherFile(Finding finding, WhyTarget.Lines target) {
        return target.path().equals(finding.writtenTo()) ? null : finding.writtenTo();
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

    private List<CodeWriter> writers(WhyTarget.Lines target, Blamed blamed, List<Finding> own, List<Origin> origins) {
        Set<String> paths = Stream.concat(
                        Stream.of(target.path()), blamed.lines().stream().map(Blame::path))
                .collect(Collectors.toSet());
        List<CodeWriter> writers = new ArrayList<>();
        for (Finding finding : own.subList(0, Math.min(own.size(), WhyEvidence.MOST_WRITERS))) {
            List<CodeWriter.Anchor> edits =
                    RelatedEdits.of(finding, catalog, RelatedEdits.near(finding, target.file(), paths));
            writers.add(new CodeWriter(finding.link().family(), edits, finding.commit(), false));
        }
        for (Origin origin : origins) {
            Finding finding = origin.finding();
            LineHistory.Form form = origin.form();
            if (own.stream()
                    .noneMatch(same -> same.link().family() == finding.link().family()
                            && same.link().turn() == finding.link().turn())) {
                List<CodeWriter.Anchor> edits = RelatedEdits.of(
                        finding,
                        catalog,
                        RelatedEdits.near(
                                finding, form.file(), Set.of(form.line().path())));
                writers.add(new CodeWriter(finding.link().family(), edits, finding.commit(), origin.isChanged()));
            }
        }
        return writers;
    }
}
