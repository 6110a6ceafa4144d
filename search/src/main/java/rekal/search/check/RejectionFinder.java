package rekal.search.check;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.index.line.FileKind;
import rekal.index.link.EditCatalog;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.Idf;
import rekal.index.lucene.IndexedTurns;
import rekal.index.passage.PieceRole;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.quote.WeightedTerms;
import rekal.search.standing.Claim;
import rekal.search.statement.Label;
import rekal.search.statement.Statement;
import rekal.search.statement.TextTerms;
import rekal.search.statement.TurnRef;
import rekal.search.why.Comments;
import rekal.search.why.ReasonOffers;

/** Finds what a change brings in although it was turned down or forbidden: by its name, or by the very lines that were refused. */
record RejectionFinder(Memory memory, ChangeAnalysis change, Authors authors) {
    /** Refused lines must weigh so much together to be the same attempt. */
    private static final double SAME_ATTEMPT = 1.5;

    private static final double LEAST_WEIGHT = 0.5;
    private static final int SHORTEST_NAME = 4;

    /** An agent's "no need" is a passing thought, unless a writer took it down. */
    private static final Remarks.Wanted REFUSALS = new Remarks.Wanted(
            Set.of(StoredNote.Kind.REJECTED, StoredNote.Kind.RULE), Set.of(PieceRole.HUMAN), RejectionFinder::refuses);

    /** Where a word of the new code stands first, and how it is spelt there. */
    private record Use(Hunk hunk, CodeLine line, String spelling) {}

    List<Suspect> find() throws IOException {
        List<Suspect> found = byName();
        found.addAll(byLines());
        return found;
    }

    private List<Suspect> byName() throws IOException {
        Map<String, Use> uses = newWords();
        Remarks remarks = new Remarks(memory, authors);
        List<Suspect> found = new ArrayList<>();
        for (Remarks.Remark remark : remarks.on(uses.keySet(), REFUSALS)) {
            Optional<Use> use = forbiddenBy(remark, uses);
            if (use.isPresent() && remarks.stands(remark, Claim.REJECTION)) {
                found.add(new Suspect(
                        Finding.Kind.BRINGS_BACK, use.get().hunk(), use.get().line(), remark.unranked(), null));
            }
        }
        return found;
    }

    /** By their terms, the words of the added code that their files did not have. */
    private Map<String, Use> newWords() throws IOException {
        Set<String> looked = new HashSet<>();
        Map<String, Use> uses = new LinkedHashMap<>();
        Map<String, String> texts = new HashMap<>();
        for (Hunk hunk : change.hunks()) {
            for (CodeLine line :
                    FileKind.of(hunk.file().path()) == FileKind.CODE ? change.newLinesOf(hunk) : List.<CodeLine>of()) {
                String before = texts.computeIfAbsent(
                        hunk.file().path(), _ -> String.join("\n", hunk.file().before()));
                String code = Comments.codeOf(line.text());
                for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(code)) {
                    String spelling = code.substring(word.start(), word.end());
                    if (spelling.length() >= SHORTEST_NAME
                            && (line.isImport() || isUsedAsAName(word, code))
                            && !uses.containsKey(word.term())
                            && looked.add(hunk.file().path() + " " + spelling)
                            && isKnown(word.term())
                            && !before.contains(spelling)) {
                        uses.put(word.term(), new Use(hunk, line, spelling));
                    }
                }
            }
        }
        return uses;
    }

    /** Searching a file for each new word would take too long, so that is done only for those that were ever said or noted. */
    private boolean isKnown(String term) throws IOException {
        return !memory.snapshot().somePassagesWith(term, 1).isEmpty();
    }

    /** A plain word may also be a variable or part of a message. As the name of a library, it is called, qualified or quoted alone. */
    private static boolean isUsedAsAName(CodeAnalyzer.Word word, String code) {
        int end = word.end();
        while (end < code.length() && Character.isJavaIdentifierPart(code.charAt(end))) {
            end++;
        }
        char next = end < code.length() ? code.charAt(end) : ' ';
        char previous = word.start() > 0 ? code.charAt(word.start() - 1) : ' ';
        return word.joined() || ".(:<=@/".indexOf(next) >= 0 || "\"'-".indexOf(previous) >= 0;
    }

    private static boolean refuses(Quote quote) {
        return !quote.isQuestion()
                && (quote.first().is(Label.REFUSAL)
                        || quote.is(Label.RULE)
                        || quote.is(Label.REJECTION)
                        || (quote.is(Label.PROHIBITION) && quote.is(Label.REASON)));
    }

    /**
     * A use of what a remark rules out. What was turned down once must be absent from the code, or else it has been accepted since. A
     * rule holds also where it was broken before.
     */
    private Optional<Use> forbiddenBy(Remarks.Remark remark, Map<String, Use> uses) {
        StoredNote note = remark.offer().note();
        boolean isRule = note == null ? remark.quote().is(Label.RULE) : note.kind() == StoredNote.Kind.RULE;
        Idf idf = new Idf(memory.snapshot());
        for (String object :
                memory.splitter().labeller().ruledOutIn(remark.quote().text())) {
            WeightedTerms named = WeightedTerms.of(TextTerms.of(object), idf);
            if (named.shared(uses.keySet())
                    >= Ranker.BRINGS_BACK.threshold(Threshold.NAMES_WHAT_IS_GIVEN_UP) * named.total()) {
                for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(object)) {
                    Use use = uses.get(word.term());
                    if (use != null
                            && idf.applyAsDouble(word.term()) >= Ranker.WHY.threshold(Threshold.RARE)
                            && ((isRule && word.joined()) || !memory.baseline().has(use.spelling()))) {
                        return Optional.of(use);
                    }
                }
            }
        }
        return Optional.empty();
    }

    private List<Suspect> byLines() throws IOException {
        WriterFinder writers = new WriterFinder(
                memory.catalog(), change.hunks().stream().map(this::placeOf).toList(), authors.until());
        List<Suspect> found = new ArrayList<>();
        for (Hunk hunk : change.hunks()) {
            for (WriterFinder.Writer writer : writers.of(placeOf(hunk))) {
                if (isAnothersAttempt(writer, hunk.file().path())) {
                    refusalOf(writer.edits().getFirst())
                            .ifPresent(remark -> found.add(new Suspect(
                                    Finding.Kind.BRINGS_BACK,
                                    hunk,
                                    writer.lines().getFirst(),
                                    remark.unranked(),
                                    null)));
                }
            }
        }
        return found;
    }

    private WriterFinder.Place placeOf(Hunk hunk) {
        List<CodeLine> lines = change.newLinesOf(hunk).stream()
                .filter(line -> !line.isImport() && line.weight() >= LEAST_WEIGHT)
                .toList();
        return new WriterFinder.Place(hunk.file().path(), hunk.file().after(), lines);
    }

    /** Whether another family wrote enough of these lines, and none of its commits had them. */
    private boolean isAnothersAttempt(WriterFinder.Writer writer, String path) {
        if (authors.include(writer.family()) || !memory.audience().families().test(writer.family())) {
            return false;
        }
        double uncommitted = writer.lines().stream()
                .filter(line -> memory.lines().adding(line.text(), path).stream()
                        .noneMatch(hit -> hit.commit().time() < authors.until()))
                .mapToDouble(CodeLine::weight)
                .sum();
        int attempted = writer.edits().getFirst().edit().lines().length;
        return uncommitted >= SAME_ATTEMPT || (uncommitted >= 1 && attempted <= 2);
    }

    /** The person's answer to an edit, if that was a no: as a note tells it, or in their own words. */
    private Optional<Remarks.Remark> refusalOf(EditCatalog.Authored edit) throws IOException {
        int family = edit.member().family();
        StoredSession session = memory.snapshot().session(family);
        Optional<StoredTurn> answer = new IndexedTurns(memory.snapshot())
                .of(family, edit.edit().time()).stream()
                        .filter(turn -> turn.role() == Role.HUMAN
                                && turn.time() != null
                                && turn.time().toEpochMilli() > edit.edit().time())
                        .findFirst()
                        .filter(turn -> authors.follow(turn.time()));
        if (answer.isEmpty()) {
            return Optional.empty();
        }
        for (StoredNote note : memory.notesOf(family)) {
            if (REFUSALS.kinds().contains(note.kind())
                    && note.cites().stream()
                            .anyMatch(cited -> cited.sessionId().equals(session.id())
                                    && cited.turn() == answer.get().index())) {
                return Optional.of(new Remarks(memory, authors).of(note));
            }
        }
        TurnRef turn = TurnRef.of(session.id(), answer.get());
        List<Statement> statements = memory.splitter().split(turn, answer.get().content());
        return statements.stream()
                .limit(1)
                .map(first -> Neighbours.from(first, statements, Neighbours.LONGEST))
                .filter(quote -> (quote.first().is(Label.REFUSAL)
                                || quote.is(Label.REJECTION)
                                || quote.is(Label.PUSHBACK)
                                || quote.is(Label.RESTORATION))
                        && quote.isInformative())
                .filter(_ -> memory.audience().turns().test(turn))
                .map(quote -> new Remarks.Remark(quote, ReasonOffers.of(quote, session.author())))
                .findFirst();
    }
}
