/**
 * Runs a model on ONNX Runtime, with the Hugging Face tokenizer that DJL wraps.
 *
 * <p>May use {@code models}.
 */
@NullMarked
package rekal.models.embed;

import org.jspecify.annotations.NullMarked;
