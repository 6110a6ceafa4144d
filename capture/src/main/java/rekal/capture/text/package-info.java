/** One function for each place that users' text goes, which keeps it text there. */
@NullMarked
package rekal.capture.text;

import org.jspecify.annotations.NullMarked;
