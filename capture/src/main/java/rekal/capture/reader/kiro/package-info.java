/** The conversations of Kiro's CLI and IDE. */
@NullMarked
package rekal.capture.reader.kiro;

import org.jspecify.annotations.NullMarked;
