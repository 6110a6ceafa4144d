package rekal.models.hub;

import rekal.models.ModelException;

/** The hub answered that it will not serve a model, as a mirror with an allow-list does. */
public final class RefusedException extends ModelException {
    RefusedException(String message) {
        super(message);
    }
}
