package rekal.search.check;

import org.jspecify.annotations.Nullable;
import rekal.search.quote.Candidate;
import rekal.search.quote.Ranker;
import rekal.search.why.Reason;
import rekal.search.why.ReasonOffers;

/**
 * A finding that may yet turn out to be known, repeated or one too many.
 *
 * @param code the line to show
 * @param commit as in {@link Finding}
 */
record Suspect(
        Finding.Kind kind,
        Hunk hunk,
        CodeLine code,
        Candidate<ReasonOffers.Offer> offer,
        @Nullable String commit) {

    Reason reason() {
        return offer.detail().reason();
    }

    Finding asFinding(@Nullable Reason reversal) {
        boolean isAdded = hunk.added().contains(code);
        Ranker ranker = kind == Finding.Kind.UNDOES ? Ranker.UNDOES : Ranker.BRINGS_BACK;
        return new Finding(
                kind,
                hunk.file().path(),
                isAdded ? code.place() + 1 : hunk.lineOf(code),
                code.text().strip(),
                reason(),
                commit,
                ranker.explain(offer.features()),
                reversal);
    }
}
