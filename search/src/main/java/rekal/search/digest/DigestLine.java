package rekal.search.digest;

import java.util.Set;
import rekal.capture.ledger.StoredTurn;

/**
 * A sentence that a digest may quote.
 *
 * @param merit what it tells of the story
 * @param form how well it reads alone, up to 1
 */
record DigestLine(
        StoredTurn turn,
        int number,
        String text,
        Section section,
        double merit,
        double form,
        Set<String> names,
        Set<String> topics) {}
