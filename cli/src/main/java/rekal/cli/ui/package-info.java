/**
 * The local page: a server on loopback, and the JSON that the page asks it for.
 *
 * <p>May use {@code cli.request} and {@code cli.view}, and the modules {@code capture}, {@code index},
 * {@code search} and {@code engine}.
 */
@NullMarked
package rekal.cli.ui;

import org.jspecify.annotations.NullMarked;
