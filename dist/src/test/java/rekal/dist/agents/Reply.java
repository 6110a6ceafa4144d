package rekal.dist.agents;

import java.nio.file.Path;

/** One answer of the stand-in. The id is new for each, and the step's files lie in {@code repository}. */
record Reply(Step step, String id, Path repository, int inputTokens, int outputTokens) {}
