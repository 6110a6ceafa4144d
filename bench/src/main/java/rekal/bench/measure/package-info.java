/** Running programs, and reporting what was measured. */
@NullMarked
package rekal.bench.measure;

import org.jspecify.annotations.NullMarked;
