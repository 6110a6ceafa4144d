/**
 * How a repository's code gets made: what is kept of each commit, and the figures that follow from it.
 *
 * <p>May use {@code search.query}, and the modules {@code capture} and {@code index}.
 */
@NullMarked
package rekal.search.report;

import org.jspecify.annotations.NullMarked;
