/**
 * Keeps reports up to date: it reads each new commit once into a profile, and says how far a report has come.
 *
 * <p>May use {@code engine.core}, and the modules {@code capture}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.report;

import org.jspecify.annotations.NullMarked;
