/**
 * The demo's made-up conversations. An agent that takes part writes them in its own format, so the demo runs the real
 * readers.
 *
 * <p>May use the module {@code capture}.
 */
@NullMarked
package rekal.agents.demo;

import org.jspecify.annotations.NullMarked;
