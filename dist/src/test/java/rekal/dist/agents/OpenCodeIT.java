package rekal.dist.agents;

class OpenCodeIT extends AgentChecks {
    OpenCodeIT() {
        super(new OpenCode());
    }
}
