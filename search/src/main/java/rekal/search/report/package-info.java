/** How a repository's code gets made: what is kept of each commit, and the figures that follow from it. */
@NullMarked
package rekal.search.report;

import org.jspecify.annotations.NullMarked;
