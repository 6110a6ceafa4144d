package rekal.dist.agents;

class GeminiCliIT extends AgentChecks {
    GeminiCliIT() {
        super(new GeminiCli());
    }
}
