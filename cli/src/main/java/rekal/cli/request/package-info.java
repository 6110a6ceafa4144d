/**
 * Reads what users ask for in words: filters, times and choices. The commands and the page share it.
 *
 * <p>May use the modules {@code capture}, {@code index}, {@code search} and {@code engine}.
 */
@NullMarked
package rekal.cli.request;

import org.jspecify.annotations.NullMarked;
