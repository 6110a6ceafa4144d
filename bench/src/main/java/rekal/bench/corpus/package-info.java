/** The repositories and transcripts that are measured: a public one, and seeded ones made from it. */
@NullMarked
package rekal.bench.corpus;

import org.jspecify.annotations.NullMarked;
