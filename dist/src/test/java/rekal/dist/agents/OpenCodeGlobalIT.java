package rekal.dist.agents;

class OpenCodeGlobalIT extends GlobalChecks {
    OpenCodeGlobalIT() {
        super(new OpenCode());
    }
}
