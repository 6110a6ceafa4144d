package rekal.dist.agents;

class CopilotCliIT extends AgentChecks {
    CopilotCliIT() {
        super(new CopilotCli());
    }
}
