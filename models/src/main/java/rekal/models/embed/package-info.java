/** Runs a model on ONNX Runtime, with the Hugging Face tokenizer that DJL wraps. */
@NullMarked
package rekal.models.embed;

import org.jspecify.annotations.NullMarked;
