package rekal.search.recall;

import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.lucene.util.FixedBitSet;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Hashes;
import rekal.capture.session.Written;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineVariants;
import rekal.index.link.LineWeights;
import rekal.index.link.TestFiles;
import rekal.index.lucene.Facet;
import rekal.index.lucene.Idf;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.NoteIndex;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.quote.WeightedTerms;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;
import rekal.search.statement.Statement;
import rekal.search.statement.TextTerms;
import rekal.search.why.CodeContext;
import rekal.search.why.CodePlace;
import rekal.search.why.CodeWriter;
import rekal.search.why.CoveringNote;
import rekal.search.why.Reason;
import rekal.search.why.ReasonChooser;
import rekal.search.why.WhyEvidence;

/**
 * Recalls why the lines that an edit replaces were written.
 *
 * @param allowed tests the number of a session
 */
public record LineRecall(IndexSnapshot snapshot, Splitter splitter, IntPredicate allowed) {
    private static final int LONGEST = 330;
    private static final int MOST_LINES = 15;

    /** A reason must have so many terms that are not in the lines. Otherwise the agent can read it there. */
    private static final int NEW_TERMS = 3;

    /**
     * It finds the lines by their hashes, so it needs no git, and works both before and after the edit.
     *
     * @param file gives the file's text as it is now, which tells equal lines apart
     */
    public Optional<Reminder> of(String path, Written edit, Supplier<String> file) throws IOException {
        // An edit of a test follows its code, and so undoes no decision. Nor does resolving a merge conflict.
        if (TestFiles.has(path) || edit.replaced().contains("<<<<<<<")) {
            return Optional.empty();
        }
        LongHashSet kept = LongHashSet.from(edit.text()
                .lines()
                .flatMapToLong(line -> LineVariants.hashes(path, line))
                .toArray());
        List<String> removed = edit.replaced()
                .lines()
                .filter(line -> LineWeights.weight(line) == 1
                        && LineVariants.hashes(path, line).noneMatch(kept::contains))
                .toList();
        // Stay silent when an edit replaces many lines: no single reason covers them.
        Optional<EditCatalog.Authored> writer =
                removed.isEmpty() || removed.size() > MOST_LINES ? Optional.empty() : writerOf(path, removed);
        if (writer.isEmpty()) {
            return Optional.empty();
        }
        CodeChanges.Edit first = writer.get().edit();
        LongHashSet written = LongHashSet.from(first.lines());
        List<String> lines = removed.stream()
                .filter(line -> LineVariants.hashes(path, line).anyMatch(written::contains))
                .toList();
        String opening = "why the lines that this edit replaces in " + path.substring(path.lastIndexOf('/') + 1)
                + " were written";
        int family = writer.get().member().family();
        Optional<StoredNote> note = new NoteIndex(snapshot).sessions().contains(family)
                ? new CoveringNote(snapshot, splitter)
                        .of(
                                family,
                                CodeContext.ofLines(path, lines, 1, lines.size(), ""),
                                placesOf(path, lines, edit, file.get()))
                : Optional.empty();
        if (note.isPresent()) {
            return Optional.of(reminderOf(note.get(), opening));
        }
        return reasonFor(path, lines, writer.get())
                .map(quote -> new Reminder(
                        Hashes.text(quote.turn().source() + quote.turn().index()),
                        opening + ":\n" + quote.sentence(),
                        quote.turn().source(),
                        quote.turn().index(),
                        Optional.of(quote)));
    }

    /** In quotation marks, so that even a rule reads as something that was once noted. */
    private static Reminder reminderOf(StoredNote note, String opening) {
        StoredNote.Citation cited = note.cites().getFirst();
        return new Reminder(
                note.number(),
                opening + ":\n" + Reason.Note.labelOf(note.reworded()) + ": “" + note.text() + "”",
                cited.sessionId(),
                cited.turn(),
                Optional.empty(),
                Optional.of(note));
    }

    /** In the file as it was before the edit. If that cannot be told, in the replaced text alone. */
    private static List<CodePlace> placesOf(String path, List<String> lines, Written edit, String file) {
        boolean isDone = !file.contains(edit.replaced());
        String present = isDone ? edit.text() : edit.replaced();
        int at = present.isBlank() ? -1 : file.indexOf(present);
        String above = at < 0 ? "" : file.substring(0, at);
        String below = at < 0 ? "" : file.substring(at + present.length());
        List<String> before = List.of((above + edit.replaced() + below).split("\r?\n", -1));
        int start = (int) above.chars().filter(character -> character == '\n').count();
        List<String> replaced = edit.replaced().lines().toList();
        return lines.stream()
                .map(line -> Math.min(before.size(), start + replaced.indexOf(line) + 1))
                .map(number -> new CodePlace(path, Set.of(), before, number, number, List.of(), false))
                .toList();
    }

    /** In the turns that {@code why} would quote, the outright reason that names the lines best. */
    private Optional<Quote> reasonFor(String path, List<String> lines, EditCatalog.Authored writer) throws IOException {
        int family = writer.member().family();
        CodeWriter.Anchor edit = new CodeWriter.Anchor(
                writer.member().number(), writer.edit().turn(), writer.edit().time());
        WhyEvidence evidence = new WhyEvidence(
                CodeContext.ofLines(path, lines, 1, lines.size(), ""),
                List.of(new CodeWriter(family, List.of(edit), null, false)),
                List.of(),
                false);
        // The session that made the plan may be one that is not allowed.
        Set<String> ownSessions = new HashSet<>();
        for (int member : snapshot.families().group(family)) {
            ownSessions.add(snapshot.session(member).id());
        }
        WeightedTerms code = WeightedTerms.of(TextTerms.of(String.join("\n", lines)), new Idf(snapshot));
        double enough = Math.min(
                Ranker.RECALL.threshold(Threshold.NAMES_THE_LINES),
                Ranker.RECALL.threshold(Threshold.SHARE_OF_THE_LINES) * code.total());
        return new ReasonChooser(snapshot, splitter, evidence, turn -> ownSessions.contains(turn.source()))
                .quotesOf(family).stream()
                        .flatMap(chosen -> Neighbours.quotes(chosen.wholeTurn(), Neighbours.Reach.NEEDED).stream())
                        .filter(quote -> code.shared(quote.terms()) >= enough && givesAReason(quote, code))
                        .max(Comparator.comparingDouble(quote -> code.shared(quote.terms())));
    }

    private static boolean givesAReason(Quote quote, WeightedTerms code) {
        int newTerms = quote.terms().size()
                - TextTerms.shared(quote.terms(), code.weights().keySet());
        boolean isOneBlock = quote.statements().stream().skip(1).noneMatch(Statement::opensBlock);
        // "Instead" alone, and a step of a plan, tell what was done and not why.
        return (quote.is(Label.REASON) || quote.is(Label.CAUSE))
                && quote.standsAlone()
                && isOneBlock
                && !quote.first().is(Label.ACTION)
                && quote.length() <= LONGEST
                && newTerms >= NEW_TERMS
                && !quote.is(Label.CHORE)
                && !quote.is(Label.HEDGE)
                && !quote.is(Label.REFERENCE)
                && !quote.isQuestion();
    }

    /** The edit that wrote most of the lines, and of several the first. None if a session that is not allowed has written them since. */
    private Optional<EditCatalog.Authored> writerOf(String path, List<String> lines) throws IOException {
        LongHashSet hashes = LongHashSet.from(lines.stream()
                .flatMapToLong(line -> LineVariants.hashes(path, line))
                .toArray());
        FixedBitSet editors = snapshot.sessionsWith(Facet.FILE, path::equals);
        List<EditCatalog.Member> members = new ArrayList<>();
        for (int number = 0; number < editors.length(); number++) {
            if (editors.get(number)) {
                members.add(EditCatalog.member(snapshot, number));
            }
        }
        return new EditCatalog("", members)
                .writersOf(hashes).values().stream()
                        .map(edits -> edits.stream()
                                .filter(each -> each.edit().path().equals(path))
                                .sorted(Comparator.comparingLong(
                                        each -> each.edit().time()))
                                .toList())
                        .filter(edits -> !edits.isEmpty()
                                && edits.stream()
                                        .allMatch(each ->
                                                allowed.test(each.member().family())))
                        .collect(Collectors.groupingBy(List::getFirst, Collectors.counting()))
                        .entrySet()
                        .stream()
                        .max(Map.Entry.<EditCatalog.Authored, Long>comparingByValue()
                                .thenComparingLong(each -> -each.getKey().edit().time()))
                        .map(Map.Entry::getKey);
    }
}
