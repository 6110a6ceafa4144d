package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/**
 * A sentence that makes sense by itself, or the few that do together, on one line.
 *
 * @param heading the one that it stands below; empty if there is none
 * @param label that of the numbered item or heading which it belongs to; empty if there is none
 * @param first with {@code last}, their numbers among the turn's sentences
 */
@API(status = INTERNAL)
public record Remark(String text, Form form, String heading, String label, int first, int last) {
    /** What it was in its turn. */
    public enum Form {
        TITLE,
        PARAGRAPH,
        ITEM,
        LIST
    }

    /** For two remarks of one turn. */
    public boolean overlaps(Remark other) {
        return first <= other.last && other.first <= last;
    }
}
