/** Keeps reports up to date. */
@NullMarked
package rekal.engine.report;

import org.jspecify.annotations.NullMarked;
