package rekal.cli.command;

import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Option;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.capture.policy.Policy;
import rekal.capture.policy.PolicyFile;
import rekal.capture.policy.PolicyState;
import rekal.cli.output.Console;
import rekal.engine.policy.PolicyConsent;
import rekal.engine.policy.PolicyStatus;
import rekal.engine.policy.PolicyTerms;

/** The part of {@code init} that asks for the yes to a team's policy. {@code --yes} is none, since the policy came with the clone. */
final class PolicyOffer {
    @Option(
            names = "--accept-policy",
            description = "Accept the main branch's .rekalconfig, and fetch what teammates have shared.")
    boolean accepted;

    /** Comes before the first capture, so that an accepted pattern holds for that too. */
    void run(Repository repository, Console console, boolean quiet, boolean mayAsk) {
        Settings settings = repository.settings();
        PolicyState state = settings.policy();
        PolicyFile file = state.file();
        if (file == null) {
            if (accepted) {
                console.note("the main branch has no " + Policy.FILE + ", so there is nothing to accept."
                        + (state.acceptance() == null ? "" : " The policy that you accepted before still holds."));
            }
            return;
        }
        if (state.isRefused() || !(state.waits() || accepted)) {
            return;
        }
        boolean asks = !accepted && mayAsk && !quiet && console.canAsk();
        List<String> terms = new PolicyTerms(settings).sentences();
        String text = terms.isEmpty()
                ? "The team's policy, " + file.label() + ", asks for nothing."
                : "The team's policy, " + file.label() + ", means this:\n  " + String.join("\n  ", terms);
        Consumer<String> teller = quiet ? console::noteVerbatim : console::print;
        if (!asks) {
            teller.accept(text);
        }
        if (accepted || (asks && console.confirm(text + "\nAccept it?").orElse(false))) {
            new PolicyConsent(repository).accept(state);
            teller.accept("Accepted. It holds until you accept another.");
        }
    }

    /** Names what is still amiss. Returns false if the user said yes to a policy that cannot be accepted. */
    boolean conclude(Repository repository, Console console) {
        PolicyStatus.problems(repository).forEach(console::note);
        return !(accepted && repository.settings().policy().isRefused());
    }
}
