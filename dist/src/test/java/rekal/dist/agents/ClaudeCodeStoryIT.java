package rekal.dist.agents;

class ClaudeCodeStoryIT extends StoryChecks {
    ClaudeCodeStoryIT() {
        super(new ClaudeCode());
    }
}
