/**
 * Text for people: results, tables, colour, progress and the pager. Stored text is made safe for a terminal here.
 *
 * <p>May use the modules {@code capture}, {@code index}, {@code search} and {@code engine}.
 */
@NullMarked
package rekal.cli.output;

import org.jspecify.annotations.NullMarked;
