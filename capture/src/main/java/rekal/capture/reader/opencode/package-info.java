/** OpenCode's databases, and its older folders of JSON. */
@NullMarked
package rekal.capture.reader.opencode;

import org.jspecify.annotations.NullMarked;
