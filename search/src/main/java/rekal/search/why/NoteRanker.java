package rekal.search.why;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import rekal.capture.ledger.StoredNote;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.WeightedTerms;
import rekal.search.statement.Splitter;
import rekal.search.statement.TextTerms;

/** Scores the notes that are about some code, by how they lie on its lines and by their words. It does not look at the talk, which a teammate may lack. */
record NoteRanker(Splitter splitter, CodeTerms terms, List<NoteCoverage> forms) {
    /**
     * A note that may be about the code.
     *
     * @param byAWriter whether its family wrote the code
     * @param ofTheWork whether it was written for the very commit that the code was
     */
    record Noted(StoredNote note, int family, boolean byAWriter, boolean ofTheWork) {}

    /** {@code earlier} says that it covers only an earlier form of the code. */
    record Fit(Noted noted, boolean covers, boolean earlier) {
        StoredNote note() {
            return noted.note();
        }
    }

    static NoteRanker of(
            Splitter splitter,
            CodeTerms terms,
            List<CodePlace> places,
            List<Noted> notes,
            Function<String, List<String>> homes) {
        List<StoredNote> stored = notes.stream().map(Noted::note).toList();
        return new NoteRanker(
                splitter,
                terms,
                places.stream()
                        .map(place -> new NoteCoverage(place, stored, homes))
                        .toList());
    }

    /** As the reason for one line, or for a few. Empty if it neither covers them nor is clearly about them. */
    Optional<Candidate<Fit>> forLine(Noted noted) {
        StoredNote note = noted.note();
        Optional<NoteCoverage.Cover> cover = coverOf(noted);
        if (cover.isEmpty() && !noted.byAWriter()) {
            return Optional.empty();
        }
        Quote quote = Quote.ofNote(splitter, note);

        if (cover.isEmpty() && !isAboutTheLine(noted, quote)) {
            return Optional.empty();
        }
        Set<String> cited = TextTerms.of(
                note.cites().stream().map(StoredNote.Citation::text).collect(Collectors.joining("\n")));
        FeatureVector features = featuresOf(noted, quote, cover)
                .with(
                        Feature.RANGE_WIDTH,
                        Math.log(cover.map(NoteCoverage.Cover::width).orElse(1)))
                .with(Feature.RANGES, Math.log(Math.max(1, note.lines().size())))
                .with(Feature.CITED_CODE, terms.inTheFile().match(cited));
        return Optional.of(Ranker.LINE_NOTE.rank(quote, features, fitOf(noted, cover)));
    }

    /** A note on other lines is about those, so it must be of this line's commit and name it, and must not be on one like it. */
    private boolean isAboutTheLine(Noted noted, Quote quote) {
        if (noted.note().lines().isEmpty()) {
            return terms.areNamedBy(quote) || (noted.ofTheWork() && namesTheDeclaration(quote));
        }
        return noted.ofTheWork()
                && terms.areNamedBy(quote)
                && (namesTheDeclaration(quote) || !forms.getFirst().hasATwin(noted.note()));
    }

    /** As one of the main notes on several lines. Empty if it neither covers any nor names what they declare. */
    Optional<Candidate<Fit>> forLines(Noted noted) {
        StoredNote note = noted.note();
        Optional<NoteCoverage.Cover> cover = coverOf(noted);
        if (cover.isEmpty() && !(noted.ofTheWork() && note.lines().isEmpty())) {
            return Optional.empty();
        }
        Quote quote = Quote.ofNote(splitter, note);
        if (cover.isEmpty() && !namesTheDeclaration(quote)) {
            return Optional.empty();
        }
        double all = note.lines().stream()
                .mapToInt(lines -> lines.last() - lines.first() + 1)
                .sum();
        FeatureVector features = featuresOf(noted, quote, cover)
                .with(
                        Feature.FOCUS,
                        cover.map(own -> Math.min(1, own.lines() / all)).orElse(0d));
        return Optional.of(Ranker.MAIN_NOTE.rank(quote, features, fitOf(noted, cover)));
    }

    /** As one of the main notes on the work that it was written for. */
    Candidate<Fit> forWork(Noted noted) {
        Quote quote = Quote.ofNote(splitter, noted.note());
        return Ranker.MAIN_NOTE.rank(quote, featuresOf(noted, quote, Optional.empty()), fitOf(noted, Optional.empty()));
    }

    private Optional<NoteCoverage.Cover> coverOf(Noted noted) {
        return forms.stream()
                .flatMap(form -> form.of(noted.note(), noted.ofTheWork()).stream())
                .findFirst();
    }

    private static Fit fitOf(Noted noted, Optional<NoteCoverage.Cover> cover) {
        return new Fit(
                noted,
                cover.isPresent(),
                cover.filter(NoteCoverage.Cover::earlier).isPresent());
    }

    private FeatureVector featuresOf(Noted noted, Quote quote, Optional<NoteCoverage.Cover> cover) {
        StoredNote note = noted.note();
        return terms.matchOf(quote)
                .with(Feature.COVERS, cover.isPresent())
                .with(
                        Feature.EARLIER_FORM,
                        cover.filter(NoteCoverage.Cover::earlier).isPresent())
                .with(Feature.SAME_COMMIT, noted.ofTheWork())
                .with(Feature.OTHER_WRITER, !noted.byAWriter())
                .with(Feature.WRITERS_WEIGHT, note.weight())
                .with(Feature.GOAL, note.kind() == StoredNote.Kind.GOAL)
                .with(Feature.REFUSAL, note.kind() == StoredNote.Kind.REJECTED)
                .with(Feature.OPEN_END, note.kind() == StoredNote.Kind.OPEN);
    }

    private boolean namesTheDeclaration(Quote quote) {
        WeightedTerms name = terms.part(Feature.DECLARATION);
        return name.total() > 0 && name.areAllIn(quote.terms());
    }
}
