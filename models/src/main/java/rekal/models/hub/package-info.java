/** Finds models in the Hugging Face cache or in a folder, and downloads them. This is rekal's only network code. */
@NullMarked
package rekal.models.hub;

import org.jspecify.annotations.NullMarked;
