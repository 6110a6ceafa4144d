/**
 * The formats that {@code rekal import} reads beside the agents' own: lists of messages, text logs, and the Go tool's
 * database. {@link rekal.agents.imports.ImportFormats} tells them apart by content.
 *
 * <p>May use {@code agents} and {@code agents.events}, and the module {@code capture}.
 */
@NullMarked
package rekal.agents.imports;

import org.jspecify.annotations.NullMarked;
