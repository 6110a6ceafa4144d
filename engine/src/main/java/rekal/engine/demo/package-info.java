/** A throwaway repository with made-up conversations, for someone who has no transcripts yet. */
@NullMarked
package rekal.engine.demo;

import org.jspecify.annotations.NullMarked;
