package rekal.models;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A model whose files are on this machine.
 *
 * @param id differs between any two models whose vectors differ, and is fit for a file name
 * @param pinned the checksums that the files must have, if it is a known model
 */
public record LocalModel(
        String name,
        String id,
        Path weights,
        Path tokenizer,
        Recipe recipe,
        @Nullable ModelSpec pinned) {
    /** Reads both files in full, and fails if they are not the pinned ones. */
    public void verify() {
        try {
            if (pinned != null
                    && !(pinned.weights().matches(weights) && pinned.tokenizer().matches(tokenizer))) {
                throw new ModelException(
                        "the files of " + name + " fail their checksum. Run 'rekal model download " + name + "'.");
            }
        } catch (IOException cause) {
            throw new ModelException("cannot read the model " + name + ": " + cause.getMessage(), cause);
        }
    }
}
