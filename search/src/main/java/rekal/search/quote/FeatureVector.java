package rekal.search.quote;

import java.util.Map;
import java.util.Set;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** The values of some features. It is an immutable list, so the quotes of a turn can share what is known of the turn. */
public final class FeatureVector {
    public static final FeatureVector NONE = new FeatureVector(Feature.CODE, 0, null);

    private final Feature feature;
    private final double value;
    private final @Nullable FeatureVector rest;

    private FeatureVector(Feature feature, double value, @Nullable FeatureVector rest) {
        this.feature = feature;
        this.value = value;
        this.rest = rest;
    }

    public FeatureVector with(Feature another, double itsValue) {
        return itsValue == 0 ? this : new FeatureVector(another, itsValue, this);
    }

    public FeatureVector with(Feature another, boolean present) {
        return with(another, present ? 1 : 0);
    }

    public FeatureVector with(FeatureVector others) {
        return others.rest == null ? this : with(others.feature, others.value).with(others.rest);
    }

    /** Adds how well a text's terms match each target. */
    public FeatureVector matching(Map<Feature, WeightedTerms> targets, Set<String> terms) {
        FeatureVector all = this;
        for (Map.Entry<Feature, WeightedTerms> target : targets.entrySet()) {
            all = all.with(target.getKey(), target.getValue().match(terms));
        }
        return all;
    }

    /** 0 for a feature that it lacks. */
    public double valueOf(Feature wanted) {
        if (rest == null) {
            return 0;
        }
        return feature == wanted ? value : rest.valueOf(wanted);
    }

    void forEach(ObjDoubleConsumer<Feature> action) {
        for (FeatureVector each = this; each.rest != null; each = each.rest) {
            action.accept(each.feature, each.value);
        }
    }

    double dot(double[] weights) {
        double sum = 0;
        for (FeatureVector each = this; each.rest != null; each = each.rest) {
            sum += each.value * weights[each.feature.ordinal()];
        }
        return sum;
    }
}
