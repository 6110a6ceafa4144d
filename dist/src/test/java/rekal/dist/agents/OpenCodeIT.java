package rekal.dist.agents;

class OpenCodeIT extends WriterChecks {
    OpenCodeIT() {
        super(new OpenCode());
    }
}
