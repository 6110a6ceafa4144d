/** Answers that only a reader can judge, and a blind grader's recorded verdicts on them. */
@NullMarked
package rekal.bench.grading;

import org.jspecify.annotations.NullMarked;
