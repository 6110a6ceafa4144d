/** How rekal is asked and shown. Only this module prints or exits, and only {@code Main} reads the process's own state. */
@NullMarked
package rekal.cli;

import org.jspecify.annotations.NullMarked;
