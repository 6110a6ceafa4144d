/**
 * Has commands run elsewhere, for the servers that agents and editors keep open.
 *
 * <p>May use the modules {@code capture} and {@code engine}.
 */
@NullMarked
package rekal.cli.client;

import org.jspecify.annotations.NullMarked;
