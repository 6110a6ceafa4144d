/**
 * How rekal is asked and shown. Only this module prints or exits, and only {@code Main} reads the process's own state.
 *
 * <p>May use {@code cli.command}, {@code cli.output} and {@code cli.worker}, and the modules {@code capture},
 * {@code search} and {@code engine}.
 */
@NullMarked
package rekal.cli;

import org.jspecify.annotations.NullMarked;
