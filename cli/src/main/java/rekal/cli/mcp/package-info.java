/** Serves rekal's answers to agents over the Model Context Protocol. */
@NullMarked
package rekal.cli.mcp;

import org.jspecify.annotations.NullMarked;
