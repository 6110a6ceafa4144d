package rekal.models;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** A model cannot be fetched or used. The message is fit for a user. */
@API(status = INTERNAL)
public class ModelException extends RuntimeException {
    public ModelException(String message) {
        super(message);
    }

    public ModelException(String message, Throwable cause) {
        super(message, cause);
    }
}
