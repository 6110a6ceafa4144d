package rekal.dist.agents;

class CodexIT extends AgentChecks {
    CodexIT() {
        super(new Codex());
    }
}
