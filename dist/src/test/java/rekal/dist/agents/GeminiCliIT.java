package rekal.dist.agents;

class GeminiCliIT extends WriterChecks {
    GeminiCliIT() {
        super(new GeminiCli());
    }
}
