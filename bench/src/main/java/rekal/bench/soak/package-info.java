/** What the ledger survives, and what trusting it costs. */
@NullMarked
package rekal.bench.soak;

import org.jspecify.annotations.NullMarked;
