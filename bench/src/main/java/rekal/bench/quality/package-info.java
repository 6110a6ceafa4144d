/** How right the answers are. */
@NullMarked
package rekal.bench.quality;

import org.jspecify.annotations.NullMarked;
