package rekal.engine.share;

import rekal.capture.RekalException;

/** A pack or an export that cannot be used. The message is a reason, such as "it is cut short". */
final class BadInput extends RekalException {
    BadInput(String reason) {
        super(reason);
    }

    BadInput(String reason, Throwable cause) {
        super(reason, cause);
    }
}
