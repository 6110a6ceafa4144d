package rekal.dist.agents;

import java.util.List;

/** A prompt, and the model's replies to it. */
record Exchange(String prompt, List<Step> steps) {
    static Exchange of(String prompt, String answer) {
        return new Exchange(prompt, List.of(new Step.Finish(answer)));
    }

    String lastWords() {
        return steps.getLast().words();
    }
}
