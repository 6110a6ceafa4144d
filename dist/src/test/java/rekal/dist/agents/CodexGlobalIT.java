package rekal.dist.agents;

class CodexGlobalIT extends GlobalChecks {
    CodexGlobalIT() {
        super(new Codex());
    }
}
