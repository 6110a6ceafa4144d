/**
 * The local page: a server on loopback, and the JSON that the page asks it for.
 *
 * <p>May use {@code cli.output}, {@code cli.request} and {@code cli.view}, and the modules {@code capture},
 * {@code engine}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.cli.ui;

import org.jspecify.annotations.NullMarked;
