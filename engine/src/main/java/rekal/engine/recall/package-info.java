/** Answers from the index and the ledger, and keeps the vectors coming. */
@NullMarked
package rekal.engine.recall;

import org.jspecify.annotations.NullMarked;
