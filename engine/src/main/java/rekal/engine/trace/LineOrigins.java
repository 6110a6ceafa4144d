package rekal.engine.trace;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Blame;
import rekal.capture.git.History;
import rekal.capture.git.Patch;
import rekal.capture.session.Hashes;
import rekal.index.link.Attribution;
import rekal.index.link.EditCatalog;
import rekal.index.link.Evidence;
import rekal.index.link.LineVariants;
import rekal.index.link.LineWeights;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.index.link.WrittenLines;

/** Finds the edit that wrote each of some lines of a file. A line counts only if an edit wrote that very text. */
public final class LineOrigins {
    /** A line that no commit's link vouches for must weigh this much. */
    private static final float TELLS_ALONE = 0.4f;

    private static final int COMPANY = 2;
    private static final int SURELY_THE_SAME = 3;

    private final History history;
    private final EditCatalog catalog;
    private final Links links;
    private final String path;
    private final List<String> dense;
    private final LongHashSet writtenHere = new LongHashSet();

    /** By an edit's lines, the place that fitted last. The next line of the file is mostly the next of the edit. */
    private final IdentityHashMap<long[], Integer> lastFit = new IdentityHashMap<>();

    private final Map<List<String>, List<EditCatalog.Authored>> plausible = new HashMap<>();
    private final Map<Integer, List<LinkedCommit>> commits = new HashMap<>();

    /** {@code lines} is the whole file. */
    public LineOrigins(History history, EditCatalog catalog, Links links, String path, List<String> lines) {
        this.history = history;
        this.catalog = catalog;
        this.links = links;
        this.path = path;
        dense = lines.stream().map(Hashes::dense).toList();
    }

    /** A contribution for each line that has an edit. */
    public List<Contribution> of(List<Blame> blamed) {
        Set<String> paths =
                Stream.concat(Stream.of(path), blamed.stream().map(Blame::path)).collect(Collectors.toSet());
        catalog.editsOf(paths)
                .values()
                .forEach(edits -> edits.forEach(
                        authored -> writtenHere.addAll(authored.edit().lines())));
        List<Blame> lines =
                blamed.stream().filter(line -> !line.text().isBlank()).toList();
        WrittenLines written = new WrittenLines(path, dense, writtenHere);
        List<List<String>> spellings = lines.stream()
                .map(line -> written.candidates(line.number() - 1))
                .toList();
        LongHashSet hashes = new LongHashSet(lines.size());
        spellings.forEach(texts -> texts.forEach(text -> hashes.add(Hashes.text(text))));
        Map<Long, List<EditCatalog.Authored>> writers = catalog.writersOf(hashes);

        List<Contribution> contributions = new ArrayList<>();
        Map<String, List<Candidate>> unlinked = new LinkedHashMap<>();
        for (int at = 0; at < lines.size(); at++) {
            Candidate candidate = candidate(lines.get(at), spellings.get(at), writers);
            String commit = lines.get(at).commit();
            if (candidate != null) {
                Optional<Contribution> found = commit == null ? uncommitted(candidate) : linked(candidate, commit);
                found.ifPresent(contributions::add);
                if (found.isEmpty() && commit != null && mayBeCarriedOver(candidate)) {
                    unlinked.computeIfAbsent(commit, _ -> new ArrayList<>()).add(candidate);
                }
            }
        }
        history.removals(List.copyOf(unlinked.keySet()), patch -> {
            List<String> gone = patch.files().stream()
                    .flatMap(file -> file.removed().stream())
                    .toList();
            String removed = String.join("", gone);
            Set<String> asWritten = gone.stream().map(this::asWritten).collect(Collectors.toSet());
            boolean restores = patch.saysItReverts() || links.undone().containsKey(patch.sha());
            for (Candidate candidate : unlinked.getOrDefault(patch.sha(), List.of())) {
                boolean old = restores || asWritten.contains(candidate.text()) || removed.contains(candidate.text());
                carriedOver(candidate, patch, old ? _ -> true : writer -> isCopiedFrom(candidate, writer))
                        .ifPresent(contributions::add);
            }
        });
        return contributions;
    }

    /** A line, the text by which an edit may have written it, and the edits that wrote that text anywhere. */
    private record Candidate(Blame line, String text, List<EditCatalog.Authored> writers) {}

    private static @Nullable Candidate candidate(
            Blame line, List<String> spellings, Map<Long, List<EditCatalog.Authored>> writers) {
        for (String text : spellings) {
            List<EditCatalog.Authored> edits = writers.get(Hashes.text(text));
            if (edits != null) {
                return new Candidate(line, text, edits);
            }
        }
        return null;
    }

    /** Of the edits that wrote a line's text, the nearest in time among those that wrote it in the same company. */
    private Optional<EditCatalog.Authored> choose(Candidate candidate, Stream<EditCatalog.Authored> among, long time) {
        List<EditCatalog.Authored> writers = among.toList();
        if (writers.size() == 1 && isOfThisFile(candidate, writers.getFirst())) {
            return Attribution.nearest(writers.stream(), time);
        }
        NavigableMap<Integer, List<EditCatalog.Authored>> byFit = new TreeMap<>();
        writers.forEach(writer -> {
            int fit = fit(candidate, writer);
            // The same line among other lines of another file is a coincidence.
            if (fit >= 0 || isOfThisFile(candidate, writer)) {
                byFit.computeIfAbsent(fit, _ -> new ArrayList<>()).add(writer);
            }
        });
        return byFit.isEmpty() ? Optional.empty() : Attribution.nearest(byFit.lastEntry().getValue().stream(), time);
    }

    private int fit(Candidate candidate, EditCatalog.Authored writer) {
        long[] before = company(candidate.line().number() - 1, -1);
        long[] after = company(candidate.line().number() - 1, 1);
        long hash = Hashes.text(candidate.text());
        long[] lines = writer.edit().lines();
        int best = Integer.MIN_VALUE;
        int start = lastFit.getOrDefault(lines, 0);
        for (int step = 0; step < lines.length && best < before.length + after.length; step++) {
            int place = start + step < lines.length ? start + step : start + step - lines.length;
            int fit = lines[place] == hash
                    ? fit(lines, place, -1, before) + fit(lines, place, 1, after)
                    : Integer.MIN_VALUE;
            if (fit > best) {
                best = fit;
                lastFit.put(lines, place);
            }
        }
        return best == Integer.MIN_VALUE ? 0 : best;
    }

    /** The next few lines in one direction that are not blank. */
    private long[] company(int at, int step) {
        long[] company = new long[COMPANY];
        int count = 0;
        for (int near = at + step; count < COMPANY && near >= 0 && near < dense.size(); near += step) {
            if (!dense.get(near).isEmpty()) {
                company[count++] = Hashes.text(asWritten(dense.get(near)));
            }
        }
        return Arrays.copyOf(company, count);
    }

    /** How many of an edit's next lines in one direction are the file's too, less how many are not. */
    private static int fit(long[] lines, int place, int step, long[] company) {
        int fit = 0;
        for (int near = place + step, count = 0;
                near >= 0 && near < lines.length && count < company.length;
                near += step, count++) {
            fit += lines[near] == company[count] ? 1 : -1;
        }
        return fit;
    }

    private String asWritten(String line) {
        return LineVariants.asWritten(path, line, writtenHere);
    }

    private Optional<Contribution> uncommitted(Candidate candidate) {
        boolean telling = LineWeights.weight(candidate.text()) == 1;
        // A telling line that was committed before has been moved, or copied.
        return choose(
                        candidate,
                        plausible(candidate)
                                .filter(writer ->
                                        telling || !Links.isSpent(writer.edit(), commitsOf(writer), Long.MAX_VALUE)),
                        Long.MAX_VALUE / 2)
                .map(writer -> contribution(candidate, writer, Set.of(), List.of()));
    }

    private Optional<Contribution> linked(Candidate candidate, String sha) {
        LinkedCommit commit = links.commits().get(sha);
        if (commit == null) {
            return Optional.empty();
        }
        Predicate<EditCatalog.Authored> itsOwn = writer ->
                commit.of(writer.member().family()).isPresent() && Attribution.precedes(writer.edit(), commit);
        return choose(candidate, plausible(candidate).filter(itsOwn), commit.authored())
                // The file was written under another name.
                .or(() -> choose(
                        candidate,
                        candidate.writers().stream()
                                .filter(itsOwn)
                                .filter(writer -> LineWeights.weight(candidate.text()) == 1),
                        commit.authored()))
                .map(writer -> contribution(
                        candidate,
                        writer,
                        commit.of(writer.member().family()).orElseThrow().evidence(),
                        List.of(sha)));
    }

    /** Whether a telling line and its neighbours are what one family alone wrote and had committed. */
    private boolean isCopiedFrom(Candidate candidate, EditCatalog.Authored writer) {
        return LineWeights.weight(candidate.text()) == 1
                && fit(candidate, writer) >= SURELY_THE_SAME
                && candidate.writers().stream()
                        .allMatch(other ->
                                other.member().family() == writer.member().family())
                && isCommitted(writer);
    }

    private boolean isCommitted(EditCatalog.Authored writer) {
        return Links.isSpent(writer.edit(), commitsOf(writer), Long.MAX_VALUE);
    }

    private boolean isOfThisFile(Candidate candidate, EditCatalog.Authored writer) {
        return writer.edit().path().equals(path)
                || writer.edit().path().equals(candidate.line().path());
    }

    private List<LinkedCommit> commitsOf(EditCatalog.Authored writer) {
        return commits.computeIfAbsent(writer.member().family(), links::commitsOf);
    }

    /** Spares reading a commit for a line that could not count anyway. */
    private boolean mayBeCarriedOver(Candidate candidate) {
        return LineWeights.weight(candidate.text()) >= TELLS_ALONE
                && plausible(candidate).anyMatch(writer -> isOfThisFile(candidate, writer) || isCommitted(writer));
    }

    /** The commit only moved, wrapped, restored or copied the line, so it was written for an earlier one. */
    private Optional<Contribution> carriedOver(
            Candidate candidate, Patch patch, Predicate<EditCatalog.Authored> source) {
        return choose(
                        candidate,
                        plausible(candidate)
                                .filter(source)
                                .filter(writer -> isOfThisFile(candidate, writer) || isCommitted(writer))
                                .filter(writer -> writer.edit().time() < patch.committed() + Attribution.SECOND),
                        patch.authored())
                .map(writer -> contribution(
                        candidate,
                        writer,
                        Set.of(),
                        commitsOf(writer).stream()
                                .filter(commit -> Links.isSpent(writer.edit(), List.of(commit), Long.MAX_VALUE))
                                .limit(1)
                                .map(LinkedCommit::sha)
                                .toList()));
    }

    /** The edits of this file under any of its names, or of the only file that a telling line was ever written to. */
    private Stream<EditCatalog.Authored> plausible(Candidate candidate) {
        List<EditCatalog.Authored> writers = candidate.writers();
        if (writers.size() == 1 && isOfThisFile(candidate, writers.getFirst())) {
            return writers.stream();
        }
        return plausible
                .computeIfAbsent(List.of(candidate.text(), candidate.line().path()), _ -> {
                    boolean unique = LineWeights.weight(candidate.text()) == 1
                            && writers.stream()
                                            .map(writer -> writer.edit().path())
                                            .distinct()
                                            .count()
                                    == 1;
                    return writers.stream()
                            .filter(writer -> unique
                                    || links.homesOf(writer.edit().path()).stream()
                                            .anyMatch(home -> home.equals(path)
                                                    || home.equals(
                                                            candidate.line().path())))
                            .toList();
                })
                .stream();
    }

    private static Contribution contribution(
            Candidate candidate, EditCatalog.Authored writer, Set<Evidence> more, List<String> commits) {
        Set<Evidence> evidence = EnumSet.of(Evidence.LINES);
        evidence.addAll(more);
        return new Contribution(
                writer.link(evidence, LineWeights.weight(candidate.text())),
                commits,
                List.of(candidate.line().number()),
                writer.edit().path());
    }
}
