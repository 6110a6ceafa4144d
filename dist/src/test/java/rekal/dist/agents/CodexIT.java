package rekal.dist.agents;

class CodexIT extends WriterChecks {
    CodexIT() {
        super(new Codex());
    }
}
