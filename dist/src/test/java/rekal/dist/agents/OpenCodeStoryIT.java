package rekal.dist.agents;

class OpenCodeStoryIT extends StoryChecks {
    OpenCodeStoryIT() {
        super(new OpenCode());
    }
}
