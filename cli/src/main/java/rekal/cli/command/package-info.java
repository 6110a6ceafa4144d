/** One class for each command. A command parses, calls {@link rekal.engine.Rekal}, and prints. */
@NullMarked
package rekal.cli.command;

import org.jspecify.annotations.NullMarked;
