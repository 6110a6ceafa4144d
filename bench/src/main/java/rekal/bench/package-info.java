/** Measures an installed rekal from outside, each figure beside a baseline from the same run. */
@NullMarked
package rekal.bench;

import org.jspecify.annotations.NullMarked;
