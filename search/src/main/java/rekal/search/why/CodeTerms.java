package rekal.search.why;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.Idf;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.quote.WeightedTerms;
import rekal.search.statement.TextTerms;

/**
 * The terms of each part of a {@link CodeContext}, weighted by their IDF in the conversations or in the notes.
 *
 * @param inTheFile those of all the parts that stand in the file
 */
record CodeTerms(Map<Feature, WeightedTerms> parts, WeightedTerms inTheFile, Idf idf) {
    private static final List<Feature> IN_THE_FILE =
            List.of(Feature.CODE, Feature.COMMENT, Feature.DECLARATION, Feature.NEARBY_CODE);

    static CodeTerms of(CodeContext context, IndexSnapshot snapshot) {
        return of(context, new Idf(snapshot));
    }

    static CodeTerms of(CodeContext context, Idf idf) {
        Map<Feature, WeightedTerms> parts = new EnumMap<>(Feature.class);
        Map.of(
                        Feature.CODE, context.code(),
                        Feature.COMMENT, context.comment(),
                        Feature.DECLARATION, context.declaration(),
                        Feature.NEARBY_CODE, context.around(),
                        Feature.COMMIT_SUBJECT, context.change())
                .forEach((feature, text) -> parts.put(feature, WeightedTerms.of(CodeContext.termsOf(text), idf)));
        Map<String, Float> inTheFile = new HashMap<>();
        IN_THE_FILE.forEach(
                part -> inTheFile.putAll(requireNonNull(parts.get(part)).weights()));
        return new CodeTerms(parts, new WeightedTerms(inTheFile), idf);
    }

    WeightedTerms part(Feature feature) {
        return requireNonNull(parts.get(feature));
    }

    /** The parts, and the words that were said just before the edit. */
    Map<Feature, WeightedTerms> withTask(String task) {
        Map<Feature, WeightedTerms> all = new EnumMap<>(parts);
        all.put(Feature.TASK, WeightedTerms.of(TextTerms.of(task), idf));
        return all;
    }

    FeatureVector matchOf(Quote quote) {
        return FeatureVector.NONE.matching(parts, quote.terms());
    }

    /** Whether a quote has enough words of the code itself to be about it, and not just about the lines around it. */
    boolean areNamedBy(Quote quote) {
        return areNamedBy(quote.terms());
    }

    boolean areNamedBy(Set<String> terms) {
        return part(Feature.CODE).match(terms) >= Ranker.WHY.threshold(Threshold.ABOUT_THE_LINE);
    }

    /** Whether a quote is about the code, if only its words tie it to that. */
    boolean areMentionedBy(Quote quote) {
        return Ranker.MENTION.score(matchOf(quote)) >= Ranker.MENTION.threshold(Threshold.ABOUT_THE_CODE);
    }

    /** Leaves out the commit's subject, which all talk about the same change matches. */
    FeatureVector matchInTheFile(Quote quote) {
        FeatureVector match = FeatureVector.NONE;
        for (Feature part : IN_THE_FILE) {
            match = match.with(part, part(part).match(quote.terms()));
        }
        return match;
    }

    /** Where a text has an identifier or a number of the code itself. */
    List<Reason.Mark> marks(String text) {
        List<Reason.Mark> marks = new ArrayList<>();
        for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(text)) {
            boolean names = (word.joined() || Character.isDigit(word.term().charAt(0)))
                    && (part(Feature.CODE).weights().containsKey(word.term())
                            || part(Feature.DECLARATION).weights().containsKey(word.term()));
            if (names && (marks.isEmpty() || marks.getLast().end() <= word.start())) {
                marks.add(new Reason.Mark(word.start(), word.end()));
            }
        }
        return marks;
    }
}
