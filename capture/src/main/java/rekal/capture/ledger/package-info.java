/**
 * The DuckDB file that holds every captured conversation. It only grows, one transaction a batch; {@code schema.sql}
 * defines its tables and views.
 */
@NullMarked
package rekal.capture.ledger;

import org.jspecify.annotations.NullMarked;
