/** Measures {@code rekal check} and the edit hook, without notes and with, in scratch copies of labelled repositories. */
@NullMarked
package rekal.bench.check;

import org.jspecify.annotations.NullMarked;
