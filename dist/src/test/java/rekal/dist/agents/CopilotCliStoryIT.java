package rekal.dist.agents;

class CopilotCliStoryIT extends StoryChecks {
    CopilotCliStoryIT() {
        super(new CopilotCli());
    }
}
