/**
 * What all readers share in turning records into events. {@link rekal.agents.events.EventEmitter} emits them, and
 * {@link rekal.agents.events.SessionTracker} keeps a session's folder, branch and time.
 * {@link rekal.agents.events.PathTracker} follows rewinds. The other classes know the tools that agents have copied
 * from one another.
 *
 * <p>May use the module {@code capture}.
 */
@NullMarked
package rekal.agents.events;

import org.jspecify.annotations.NullMarked;
