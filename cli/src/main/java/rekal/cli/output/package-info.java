/** Text for people and JSON for programs. */
@NullMarked
package rekal.cli.output;

import org.jspecify.annotations.NullMarked;
