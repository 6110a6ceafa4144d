package rekal.dist.agents;

class ClaudeCodeIT extends AgentChecks {
    ClaudeCodeIT() {
        super(new ClaudeCode());
    }
}
