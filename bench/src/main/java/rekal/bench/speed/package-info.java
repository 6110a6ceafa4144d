/** Times whole commands, and reads their memory from the system. */
@NullMarked
package rekal.bench.speed;

import org.jspecify.annotations.NullMarked;
