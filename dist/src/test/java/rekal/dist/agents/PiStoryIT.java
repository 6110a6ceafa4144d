package rekal.dist.agents;

class PiStoryIT extends StoryChecks {
    PiStoryIT() {
        super(new Pi());
    }
}
