/**
 * Writes conversations out for other programs and for people. What Markdown tells of commits passes the same gate as a
 * push.
 *
 * <p>May use {@code engine.backup}, {@code engine.core}, {@code engine.share}, {@code engine.show} and
 * {@code engine.why}, and the modules {@code capture} and {@code search}.
 */
@NullMarked
package rekal.engine.export;

import org.jspecify.annotations.NullMarked;
