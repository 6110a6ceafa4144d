package rekal.search.quote;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import rekal.capture.text.Resources;
import rekal.search.statement.Prose;
import rekal.search.statement.Statement;

/** Scores quotes for one use, by that use's column of {@code weights.tsv}. A score is the weighted sum of the quote's features. */
public final class Ranker {
    private static final List<String> TABLE =
            List.of(Resources.text(Ranker.class, "weights.tsv").split("\n"));

    /** The reasons for some code, in a session that wrote it. */
    public static final Ranker WHY = new Ranker("why");

    /** The reasons for some code in a commit's message or in another session, which only their words tie to the code. */
    public static final Ranker MENTION = new Ranker("mention");

    /** The note that is the reason for one line. */
    public static final Ranker LINE_NOTE = new Ranker("line_note");

    /** The main notes on several lines, or on commits. */
    public static final Ranker MAIN_NOTE = new Ranker("main_note");

    /** What to quote of a search result. */
    public static final Ranker SEARCH = new Ranker("search");

    /** The main points of one session. */
    public static final Ranker DIGEST = new Ranker("digest");

    /** The main points among several sessions. */
    public static final Ranker OVERVIEW = new Ranker("overview");

    /** The notes of a digest. */
    public static final Ranker NOTES = new Ranker("notes");

    /** What a hook tells an agent. */
    public static final Ranker RECALL = new Ranker("recall");
    /** The reason for some lines that a change takes out. */
    public static final Ranker UNDOES = new Ranker("undoes");

    /** The reason why some lines were removed that a change puts back. */
    public static final Ranker BRINGS_BACK = new Ranker("brings_back");

    /** Which lines a quote is about, and so whether it stands. It has only thresholds. */
    public static final Ranker STANDING = new Ranker("standing");

    private static final int SHORTEST_WHOLE = 60;
    private static final int USUAL_LENGTH = 100;
    private static final int LONG_ENOUGH = 280;

    private final double[] weights = new double[Feature.values().length];
    private final Map<Threshold, Double> thresholds = new EnumMap<>(Threshold.class);
    private final List<Feature> ofLabels = new ArrayList<>();

    private Ranker(String use) {
        Map<String, Double> column = columnOf(use);
        for (Feature feature : Feature.values()) {
            weights[feature.ordinal()] = column.getOrDefault(nameOf(feature), 0d);
            if (feature.label() != null && uses(feature)) {
                ofLabels.add(feature);
            }
        }
        for (Threshold threshold : Threshold.values()) {
            thresholds.compute(threshold, (_, _) -> column.get(nameOf(threshold)));
        }
    }

    private static Map<String, Double> columnOf(String use) {
        Map<String, Double> column = new HashMap<>();
        int number = 0;
        for (String line : TABLE) {
            List<String> cells = List.of(line.split("\t"));
            if (line.startsWith("name\t")) {
                number = cells.indexOf(use);
            } else if (number > 0 && cells.size() > 1 && !cells.get(number).equals("-")) {
                column.put(cells.getFirst(), Double.valueOf(cells.get(number)));
            }
        }
        return column;
    }

    private static String nameOf(Enum<?> row) {
        return row.name().toLowerCase(Locale.ROOT);
    }

    /** Scores a quote by the given features, and by its own labels and shape. */
    public <T> Candidate<T> rank(Quote quote, FeatureVector given, T detail) {
        FeatureVector all = given;
        for (Feature feature : ofLabels) {
            all = all.with(feature, quote.is(requireNonNull(feature.label())));
        }
        String text = quote.text();
        all = all.with(Feature.FRAGMENT, text.length() < SHORTEST_WHOLE || text.endsWith(":") || text.startsWith("…"))
                .with(Feature.CODE_LIKE, uses(Feature.CODE_LIKE) && !Prose.isMostlyWords(text))
                .with(Feature.PLAIN_WORDS, uses(Feature.PLAIN_WORDS) ? Prose.shareOfWords(text) : 0)
                .with(Feature.CODE_SPANS, uses(Feature.CODE_SPANS) ? Prose.shareOfCodeSpans(text) : 0)
                .with(Feature.BLOCKS, uses(Feature.BLOCKS) ? Math.log(quote.blocks()) : 0)
                .with(Feature.LENGTH, Math.log((double) Math.clamp(quote.length(), 1, LONG_ENOUGH) / USUAL_LENGTH))
                .with(Feature.LIST_ITEM, quote.first().form() == Statement.Form.LIST_ITEM)
                .with(Feature.LIST, uses(Feature.LIST) && quote.isList());
        return new Candidate<>(quote, all, score(all), detail);
    }

    /** Scores a candidate again, with some more features. It may have been ranked for another use. */
    public <T> Candidate<T> rerank(Candidate<T> candidate, FeatureVector more) {
        FeatureVector all = candidate.features().with(more);
        return new Candidate<>(candidate.quote(), all, score(all), candidate.detail());
    }

    /** Scores some features alone. That is quick, and so serves to choose what is looked at closely. */
    public double score(FeatureVector features) {
        return features.dot(weights);
    }

    /** What each feature adds to the score, by its name in the table, the largest first. */
    public Map<String, Double> explain(FeatureVector features) {
        Map<String, Double> shares = new TreeMap<>();
        features.forEach((feature, value) -> {
            if (uses(feature)) {
                shares.merge(nameOf(feature), value * weights[feature.ordinal()], Double::sum);
            }
        });
        Map<String, Double> sorted = new LinkedHashMap<>();
        shares.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .forEach(share -> sorted.put(share.getKey(), share.getValue()));
        return Collections.unmodifiableMap(sorted);
    }

    public double threshold(Threshold threshold) {
        return requireNonNull(thresholds.get(threshold), threshold.name());
    }

    private boolean uses(Feature feature) {
        return weights[feature.ordinal()] != 0;
    }
}
