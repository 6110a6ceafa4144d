package rekal.dist.agents;

class GeminiCliGlobalIT extends GlobalChecks {
    GeminiCliGlobalIT() {
        super(new GeminiCli());
    }
}
