/** GitHub Copilot CLI's event logs. */
@NullMarked
package rekal.capture.reader.copilot;

import org.jspecify.annotations.NullMarked;
