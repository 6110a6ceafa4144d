/** The neutral records of a conversation, the same for every agent. */
@NullMarked
package rekal.capture.session;

import org.jspecify.annotations.NullMarked;
