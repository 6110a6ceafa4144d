package rekal.search.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rekal.capture.git.ChangedFile;
import rekal.index.line.FileKind;
import rekal.search.statement.TextTerms;

/** What a change takes out and puts in, apart from moves, renames, reformatting, comments and lines that only grew. */
public final class ChangeAnalysis {
    /** A line has been altered, and not rewritten, if at most so many of its values and operators are replaced. */
    private static final int FEW_TOKENS = 3;

    private static final Set<String> NEGATIONS = Set.of("!", "not");
    private static final Set<String> CONNECTIVES = Set.of("&&", "||", "and", "or");

    private final boolean applies;
    private final List<Hunk> hunks;
    private final double size;
    private final Shingles added = new Shingles();
    private final Shingles removed = new Shingles();
    private final Map<String, Shingles> addedByFile = new HashMap<>();
    private final Map<String, List<CodeLine>> addedLines = new HashMap<>();
    private final Map<String, Set<String>> addedTerms = new HashMap<>();
    private final IdentityHashMap<Hunk, List<CodeLine>> newLines = new IdentityHashMap<>();
    private final IdentityHashMap<Hunk, List<CodeLine>> goneLines = new IdentityHashMap<>();
    private final Map<String, Double> sizes = new HashMap<>();
    private final Counterparts counterparts;
    private final Renames renames = new Renames();
    private final List<Loss> losses = new ArrayList<>();

    /** {@code applies} says whether the code really has, or just had, the lines that are taken out. */
    public ChangeAnalysis(List<ChangedFile> files, boolean applies) {
        this.applies = applies;
        List<Hunk> all = files.stream()
                .filter(file -> FileKind.of(file.path()) != FileKind.GENERATED)
                .map(Hunk::of)
                .filter(ofAFile -> ofAFile.stream().noneMatch(Hunk::resolvesAConflict))
                .flatMap(List::stream)
                .toList();
        for (Hunk hunk : all) {
            added.add(hunk.added());
            addedLines
                    .computeIfAbsent(hunk.file().path(), _ -> new ArrayList<>())
                    .addAll(hunk.added());
            removed.add(hunk.removed());
            addedByFile.computeIfAbsent(hunk.file().path(), _ -> new Shingles()).add(hunk.added());
        }
        List<Hunk> ofCode = all.stream().filter(ChangeAnalysis::isOfCode).toList();
        hunks = ofCode.isEmpty() ? all : ofCode;
        for (Hunk hunk : hunks) {
            Stream.concat(gone(hunk).stream(), newLinesOf(hunk).stream())
                    .forEach(line -> sizes.merge(hunk.file().path(), (double) line.weight(), Double::sum));
        }
        size = sizes.values().stream().mapToDouble(Double::doubleValue).sum();
        counterparts = new Counterparts(hunks);
        for (Hunk hunk : hunks) {
            gone(hunk).forEach(line -> counterparts.of(line, hunk).ifPresent(after -> renames.learn(line, after)));
        }
        for (Hunk hunk : hunks) {
            // A test or a document that is rewritten follows a change of the code.
            lossesOf(hunk).stream()
                    .filter(loss -> isOfCode(hunk) || loss.kind() == Loss.Kind.DELETED)
                    .forEach(losses::add);
        }
    }

    private static boolean isOfCode(Hunk hunk) {
        return FileKind.of(hunk.file().path()) == FileKind.CODE;
    }

    /** Whether no line of code is touched. */
    public boolean isEmpty() {
        return hunks.stream()
                .allMatch(hunk -> gone(hunk).isEmpty() && newLinesOf(hunk).isEmpty());
    }

    /** Of tests and documents, only if the change has nothing else. */
    List<Hunk> hunks() {
        return hunks;
    }

    public Set<String> paths() {
        return addedByFile.keySet();
    }

    boolean applies() {
        return applies;
    }

    /** Whether a hunk changes what the code does. */
    boolean alters(Hunk hunk) {
        return hunk.removed().isEmpty()
                ? newLinesOf(hunk).stream().anyMatch(line -> !line.isImport())
                : gone(hunk).stream().anyMatch(line -> fateOf(line, hunk).isPresent())
                        || newLinesOf(hunk).size() > hunk.removed().size();
    }

    List<Loss> losses() {
        return losses;
    }

    /** The lines that a hunk adds, and that were not moved there. */
    List<CodeLine> newLinesOf(Hunk hunk) {
        return newLines.computeIfAbsent(
                hunk,
                _ -> hunk.added().stream().filter(line -> !removed.have(line)).toList());
    }

    /** The weight of the lines that it takes out and puts in. */
    double size() {
        return size;
    }

    /** The same in one file. */
    double sizeIn(ChangedFile file) {
        return sizes.getOrDefault(file.path(), 0d);
    }

    /** The words of all the code that is added to a file. */
    Set<String> termsAddedTo(ChangedFile file) {
        return addedTerms.computeIfAbsent(
                file.path(), path -> CodeLine.termsOf(addedLines.getOrDefault(path, List.of())));
    }

    /** The lines that a hunk removes, and that were not moved away. A short one is in another file only by chance. */
    List<CodeLine> gone(Hunk hunk) {
        Shingles inTheFile = addedByFile.getOrDefault(hunk.file().path(), added);
        return goneLines.computeIfAbsent(
                hunk,
                _ -> hunk.removed().stream()
                        .filter(line -> !line.isImport() && !(line.weight() < 1 ? inTheFile : added).have(line))
                        .toList());
    }

    /** A distinctive line that lives on parts the lost ones before it from those after it. */
    private List<Loss> lossesOf(Hunk hunk) {
        Map<Integer, Loss.Kind> fates = new HashMap<>();
        gone(hunk).forEach(line -> fateOf(line, hunk).ifPresent(kind -> fates.put(line.place(), kind)));
        List<List<CodeLine>> runs = new ArrayList<>(List.of(new ArrayList<>()));
        for (CodeLine line : hunk.removed()) {
            if (fates.containsKey(line.place())) {
                runs.getLast().add(line);
            } else if (line.weight() == 1) {
                runs.add(new ArrayList<>());
            }
        }
        List<Loss> found = new ArrayList<>();
        for (List<CodeLine> run : runs) {
            run.stream()
                    .map(line -> fates.getOrDefault(line.place(), Loss.Kind.REWRITTEN))
                    .min(Comparator.naturalOrder())
                    .map(kind -> new Loss(hunk, kind, run, lostTermsOf(run, hunk)))
                    .filter(loss ->
                            loss.kind() != Loss.Kind.REWRITTEN || !loss.terms().isEmpty())
                    .ifPresent(found::add);
        }
        return found;
    }

    private Set<String> lostTermsOf(List<CodeLine> lines, Hunk hunk) {
        Set<String> terms = CodeLine.termsOf(lines);
        terms.removeIf(termsAddedTo(hunk.file())::contains);
        terms.removeAll(CodeLine.termsOf(lines.stream()
                .flatMap(line -> counterparts.of(line, hunk).stream())
                .toList()));
        lines.stream()
                .flatMap(line -> line.tokens().stream())
                .distinct()
                .filter(counterparts::haveTheIdentifier)
                .forEach(name -> terms.removeAll(TextTerms.of(name)));
        return terms;
    }

    /** Empty if the line's effect lives on. */
    private Optional<Loss.Kind> fateOf(CodeLine line, Hunk hunk) {
        Optional<CodeLine> counterpart = counterparts.of(line, hunk);
        if (counterpart.isEmpty()) {
            return Optional.of(newLinesOf(hunk).isEmpty() ? Loss.Kind.DELETED : Loss.Kind.REWRITTEN);
        }
        CodeLine after = counterpart.get();
        List<String> lost = line.without(after);
        List<String> gained = after.without(line);
        if (renames.explain(line, after, hunk.file())) {
            return Optional.empty();
        }
        if (lost.isEmpty()) {
            boolean negated = !gained.isEmpty() && NEGATIONS.containsAll(gained);
            return negated ? Optional.of(Loss.Kind.ALTERED) : Optional.empty();
        }
        boolean ofValues = Math.max(lost.size(), gained.size()) <= FEW_TOKENS
                && Stream.concat(lost.stream(), gained.stream()).noneMatch(Renames::isName);
        boolean dropsACondition = gained.isEmpty() && lost.stream().anyMatch(CONNECTIVES::contains);
        return Optional.of(ofValues || dropsACondition ? Loss.Kind.ALTERED : Loss.Kind.REWRITTEN);
    }
}
