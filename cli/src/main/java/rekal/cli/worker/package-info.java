/**
 * A user's background process, with a worker for each store in use. That captures queued commits, embeds at low priority, and runs searches for the
 * launcher with the index open and the model loaded.
 *
 * <p>It is only a cache: it can be killed at any moment, and every command gives the same result without it.
 *
 * <p>May use {@code cli.client}, {@code cli.command} and {@code cli.output}, and the modules {@code capture} and
 * {@code engine}.
 */
@NullMarked
package rekal.cli.worker;

import org.jspecify.annotations.NullMarked;
