/**
 * Finds models in the Hugging Face cache or in a folder, and downloads them. This is rekal's only network code.
 *
 * <p>May use {@code models} and {@code models.embed}.
 */
@NullMarked
package rekal.models.hub;

import org.jspecify.annotations.NullMarked;
