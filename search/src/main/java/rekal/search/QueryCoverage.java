package rekal.search;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rekal.index.lucene.CodeAnalyzer;
import rekal.search.query.ParsedQuery;
import rekal.search.quote.WeightedTerms;

/** Measures how much of a query a text has. Terms are weighed over passages and commits together, so that the two compare. */
record QueryCoverage(WeightedTerms terms) {
    /** Added to the number of texts. A small repository cannot tell rare words from common ones, so there all count alike. */
    private static final int PRIOR_TEXTS = 400;

    static QueryCoverage of(ParsedQuery query, List<Search.Shard> shards) throws IOException {
        double texts = PRIOR_TEXTS;
        for (Search.Shard shard : shards) {
            texts += shard.messages().size() + shard.snapshot().reader().numDocs();
        }
        Map<String, Float> weights = new HashMap<>();
        for (String term : query.terms()) {
            int frequency = 0;
            for (Search.Shard shard : shards) {
                frequency += shard.messages().frequency(term) + shard.snapshot().frequency(term);
            }
            weights.put(term, (float) Math.log1p(texts / (frequency + 1)));
        }
        return new QueryCoverage(new WeightedTerms(weights));
    }

    /** The share of the query's terms that some words have, from 0 to 1. Rare terms count more. */
    double in(List<CodeAnalyzer.Word> words) {
        double shared = terms.shared(words.stream().map(CodeAnalyzer.Word::term).collect(Collectors.toSet()));
        return shared == 0 ? 0 : shared / terms.total();
    }
}
