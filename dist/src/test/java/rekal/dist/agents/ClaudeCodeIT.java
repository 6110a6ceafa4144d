package rekal.dist.agents;

class ClaudeCodeIT extends WriterChecks {
    ClaudeCodeIT() {
        super(new ClaudeCode());
    }
}
