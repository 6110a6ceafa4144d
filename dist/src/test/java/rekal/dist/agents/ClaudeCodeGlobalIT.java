package rekal.dist.agents;

class ClaudeCodeGlobalIT extends GlobalChecks {
    ClaudeCodeGlobalIT() {
        super(new ClaudeCode());
    }
}
