package rekal.dist.agents;

class CodexStoryIT extends StoryChecks {
    CodexStoryIT() {
        super(new Codex());
    }
}
