/**
 * The DuckDB file that holds every captured conversation: its schema, its migrations and every query. No other package
 * can run SQL on it.
 *
 * <p>It only grows, one transaction for each batch. {@link rekal.capture.ledger.NewRows} makes rows, and
 * {@link rekal.capture.ledger.Sessions} reads conversations back.
 *
 * <p>May use {@code capture}, {@code capture.git}, {@code capture.json}, {@code capture.reader},
 * {@code capture.redact}, {@code capture.session}, {@code capture.store} and {@code capture.text}.
 */
@NullMarked
package rekal.capture.ledger;

import org.jspecify.annotations.NullMarked;
