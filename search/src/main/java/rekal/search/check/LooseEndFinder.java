package rekal.search.check;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rekal.capture.git.ChangedFile;
import rekal.capture.ledger.StoredNote;
import rekal.index.line.FileKind;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.Idf;
import rekal.index.passage.PieceRole;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.quote.WeightedTerms;
import rekal.search.standing.Claim;
import rekal.search.statement.Label;
import rekal.search.why.CodeContext;
import rekal.search.why.CodePlace;
import rekal.search.why.Declarations;
import rekal.search.why.ReasonOffers;

/** Finds the loose ends of the code that a change touches: notes on its lines, and remarks that name its function or constant. */
record LooseEndFinder(Memory memory, ChangeAnalysis change, Authors authors) {
    /** Code that is added so near to a note's lines touches them. */
    private static final int AROUND = 2;

    /** A remark with more identifiers is a list of places. */
    private static final int MOST_NAMES = 3;

    private static final Remarks.Wanted OPEN_ENDS = new Remarks.Wanted(
            Set.of(StoredNote.Kind.OPEN),
            Set.of(PieceRole.HUMAN, PieceRole.ASSISTANT, PieceRole.PLAN),
            LooseEndFinder::leavesOpen);

    List<Suspect> find() throws IOException {
        Remarks remarks = new Remarks(memory, authors);
        Map<String, Hunk> byName = new LinkedHashMap<>();
        List<Suspect> found = new ArrayList<>();
        for (Hunk hunk : change.hunks()) {
            if (touchesCode(hunk)) {
                ChangedFile file = hunk.file();
                int first = Math.clamp(
                        hunk.span().oldStart() + 1L - (hunk.removed().isEmpty() ? AROUND : 0),
                        1,
                        file.before().size());
                int last = Math.clamp(
                        hunk.span().oldEnd() + (hunk.removed().isEmpty() ? AROUND : 0L),
                        first,
                        file.before().size());
                CodeContext context = CodeContext.ofLines(file.oldPath(), file.before(), first, last, "");
                for (StoredNote note : notesOn(file, first, last, context)) {
                    add(remarks.of(note), hunk, remarks, found);
                }
                namesOf(hunk).forEach(name -> byName.putIfAbsent(name, hunk));
            }
        }
        for (Remarks.Remark remark : remarks.on(byName.keySet(), OPEN_ENDS)) {
            Optional<String> name = byName.keySet().stream()
                    .filter(remark.quote().terms()::contains)
                    .findFirst();
            if (name.isPresent() && isAbout(requireNonNull(byName.get(name.get())), name.get(), remark.quote())) {
                add(remark, requireNonNull(byName.get(name.get())), remarks, found);
            }
        }
        return found;
    }

    /** A function is touched for many reasons. So a remark must also have words of the changed lines, or be about that name alone. */
    private boolean isAbout(Hunk hunk, String name, Quote quote) {
        long names = CodeAnalyzer.INSTANCE.words(quote.text()).stream()
                .filter(CodeAnalyzer.Word::joined)
                .map(CodeAnalyzer.Word::term)
                .distinct()
                .count();
        Set<String> changed = CodeLine.termsOf(
                Stream.concat(hunk.removed().stream(), hunk.added().stream()).toList());
        changed.removeIf(name::contains);
        return names == 1
                || (names <= MOST_NAMES
                        && WeightedTerms.of(quote.terms(), new Idf(memory.snapshot()))
                                        .match(changed)
                                >= Ranker.UNDOES.threshold(Threshold.ABOUT_THE_LINE));
    }

    private boolean touchesCode(Hunk hunk) {
        return FileKind.of(hunk.file().path()) == FileKind.CODE
                && !hunk.file().before().isEmpty()
                && !hunk.file().after().isEmpty()
                && change.alters(hunk);
    }

    private static void add(Remarks.Remark remark, Hunk hunk, Remarks remarks, List<Suspect> found) throws IOException {
        // That something was not tested is true of most code, and asks nothing of this change.
        if (!remark.quote().is(Label.CHORE) && remarks.stands(remark, Claim.OPEN_END)) {
            CodeLine line = (hunk.added().isEmpty() ? hunk.removed() : hunk.added()).getFirst();
            found.add(new Suspect(Finding.Kind.OPEN, hunk, line, remark.unranked(), null));
        }
    }

    private List<StoredNote> notesOn(ChangedFile file, int first, int last, CodeContext context) throws IOException {
        Map<Integer, List<StoredNote>> notes = memory.notesNear(file.before(), first - 1 - AROUND, last + AROUND);
        notes.keySet().removeIf(authors::include);
        notes.replaceAll((_, own) -> own.stream()
                .filter(note -> note.kind() == StoredNote.Kind.OPEN
                        && authors.follow(note.cites().getFirst().time()))
                .toList());
        notes.values().removeIf(List::isEmpty);
        if (notes.isEmpty()) {
            return List.of();
        }
        CodePlace place = new CodePlace(file.oldPath(), Set.of(), file.before(), first, last, List.of(), false);
        return new ReasonOffers(memory.snapshot(), memory.splitter(), context)
                .notesOn(place, notes, Set.of(), memory.links()).stream()
                        .map(offer -> requireNonNull(offer.detail().note()))
                        .toList();
    }

    /** The terms of the names of the function or type that a hunk lies in, and of what it changes the value of. A plain word names nothing. */
    private static List<String> namesOf(Hunk hunk) {
        List<String> before = hunk.file().before();
        int line = hunk.removed().isEmpty()
                ? Math.clamp(hunk.span().oldStart(), 1, before.size())
                : hunk.removed().getFirst().place() + 1;
        return Stream.concat(
                        Stream.of(
                                CodeContext.ofLines("", before, line, line, "").declaration()),
                        hunk.removed().stream()
                                .flatMap(removed -> Declarations.nameIn(removed.text())
                                        .filter(name -> Declarations.declares(removed.text(), name))
                                        .stream()))
                .flatMap(name -> CodeAnalyzer.INSTANCE.words(name).stream())
                .filter(CodeAnalyzer.Word::joined)
                .map(CodeAnalyzer.Word::term)
                .toList();
    }

    private static boolean leavesOpen(Quote quote) {
        return quote.is(Label.OPEN) && quote.standsAlone() && !quote.isQuestion() && !quote.is(Label.HEDGE);
    }
}
