/**
 * Serves rekal's answers to agents over the Model Context Protocol.
 *
 * <p>May use {@code cli.client} and {@code cli.output}, and the modules {@code capture} and {@code search}.
 */
@NullMarked
package rekal.cli.mcp;

import org.jspecify.annotations.NullMarked;
