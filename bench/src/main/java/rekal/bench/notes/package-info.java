/**
 * Measures notes. A model's replies to the real prompts are recorded, and so are a blind grader's verdicts on the answers.
 */
@NullMarked
package rekal.bench.notes;

import org.jspecify.annotations.NullMarked;
