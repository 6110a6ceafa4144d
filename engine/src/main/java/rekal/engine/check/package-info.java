/**
 * Answers {@code check}: it reads a diff, finds the sessions that made it, and has it weighed against the record.
 *
 * <p>May use {@code engine.core}, {@code engine.digest} and {@code engine.share}, and the modules {@code capture}, {@code index} and
 * {@code search}.
 */
@NullMarked
package rekal.engine.check;

import org.jspecify.annotations.NullMarked;
