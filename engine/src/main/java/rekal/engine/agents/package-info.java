/** Tells coding agents about rekal: its MCP server, a short skill, and hooks. */
@NullMarked
package rekal.engine.agents;

import org.jspecify.annotations.NullMarked;
