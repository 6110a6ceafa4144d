/** The local page: a server on loopback, and the JSON that the page asks it for. */
@NullMarked
package rekal.cli.ui;

import org.jspecify.annotations.NullMarked;
