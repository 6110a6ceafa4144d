/**
 * Weighs a change against what is on record. {@link rekal.search.check.ChangeAnalysis} tells what the change really takes out and puts
 * in, a finder for each kind looks for reasons, and {@link rekal.search.check.Checker} keeps the best few.
 *
 * <p>Lines are found by their hashes, and git is asked only about a finding that would be told. So an agent's hook can run all of it.
 *
 * <p>May use {@code search.quote}, {@code search.standing}, {@code search.statement} and {@code search.why}, and the modules
 * {@code capture} and {@code index}.
 */
@NullMarked
package rekal.search.check;

import org.jspecify.annotations.NullMarked;
