/** What one operation does, start to end. {@link rekal.engine.Rekal}, with the types it takes and returns, is the Java API. */
@NullMarked
package rekal.engine;

import org.jspecify.annotations.NullMarked;
