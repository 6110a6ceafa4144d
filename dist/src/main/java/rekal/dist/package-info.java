/** Builds the folder that is installed: a launcher, a Java runtime, the jars, and this platform's native libraries. */
@NullMarked
package rekal.dist;

import org.jspecify.annotations.NullMarked;
