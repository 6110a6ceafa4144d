package rekal.models;

/**
 * How a model's token states become a vector: their mean, a layer norm if asked for, a cut, and unit length.
 *
 * @param dimensions how many to keep; a model with fewer keeps all of its own
 */
public record Recipe(String queryPrefix, String documentPrefix, boolean layerNorm, int dimensions, int maxTokens) {
    public static final Recipe NOMIC = new Recipe("search_query: ", "search_document: ", true, 768, 2048);
    public static final Recipe PLAIN = new Recipe("", "", false, 4096, 256);
}
