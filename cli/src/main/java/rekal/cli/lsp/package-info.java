/**
 * The language server. It keeps the editor's texts, and has {@code why} and {@code blame} run on them by each store's worker.
 *
 * <p>May use {@code cli.client} and {@code cli.output}, and the modules {@code capture} and {@code engine}.
 */
@NullMarked
package rekal.cli.lsp;

import org.jspecify.annotations.NullMarked;
