package rekal.capture.ledger;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import rekal.capture.RekalException;

/** A pack or an export that cannot be used. The message is a reason, such as "it is cut short". */
@API(status = INTERNAL)
public final class BadInput extends RekalException {
    public BadInput(String reason) {
        super(reason);
    }

    public BadInput(String reason, Throwable cause) {
        super(reason, cause);
    }
}
