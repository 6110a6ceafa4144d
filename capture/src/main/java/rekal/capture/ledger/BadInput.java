package rekal.capture.ledger;

import rekal.capture.RekalException;

/** A pack or an export that cannot be used. The message is a reason, such as "it is cut short". */
public final class BadInput extends RekalException {
    public BadInput(String reason) {
        super(reason);
    }

    public BadInput(String reason, Throwable cause) {
        super(reason, cause);
    }
}
