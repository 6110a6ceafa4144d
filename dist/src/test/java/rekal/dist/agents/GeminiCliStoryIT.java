package rekal.dist.agents;

import rekal.testkit.Needs;

@Needs({"npm", "tmux"})
class GeminiCliStoryIT extends StoryChecks {
    GeminiCliStoryIT() {
        super(new GeminiCli());
    }
}
