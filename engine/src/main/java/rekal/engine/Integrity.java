package rekal.engine;

import rekal.capture.Progress;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.copy.CopyWriter;
import rekal.engine.core.Engine;
import rekal.engine.integrity.Expiry;
import rekal.engine.integrity.Forgetting;
import rekal.engine.integrity.Verification;
import rekal.engine.integrity.Verifier;
import rekal.engine.share.Sharing;

/** Verifies the ledger and erases from it, with what each means for the copy and for what was shared. */
public record Integrity(Engine engine) {
    /** With {@code accept}, a ledger that is sound in itself becomes the one that the receipt ref names. */
    public Verification verify(boolean accept, Progress progress) {
        Verification verification = Verifier.verify(engine, accept, () -> new Sharing(engine).startOver(), progress);
        if (verification.problems().isEmpty()) {
            new CopyWriter(engine.repository()).repair();
        }
        return verification;
    }

    /** Captures first, as {@link #forgetting} does. */
    public Expiry expiry(Progress progress) {
        new Checkpointer(engine.requireLedger()).ifEnabled("watch", progress);
        return new Expiry(engine.repository());
    }

    /** Captures first, or what is still in a transcript would arrive after it was forgotten. */
    public Forgetting forgetting(Progress progress) {
        new Checkpointer(engine.requireLedger()).ifEnabled("watch", progress);
        return new Forgetting(engine.repository(), new Sharing(engine)::othersHold);
    }
}
