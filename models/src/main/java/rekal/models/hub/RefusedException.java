package rekal.models.hub;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import rekal.models.ModelException;

/** The hub answered that it will not serve a model, as a mirror with an allow-list does. */
@API(status = INTERNAL)
public final class RefusedException extends ModelException {
    RefusedException(String message) {
        super(message);
    }
}
