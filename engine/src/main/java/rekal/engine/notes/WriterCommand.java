package rekal.engine.notes;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.WriterRun;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Titles;

/** A writer that is run as a program, in a {@link WriterRun} with the repository's variables. */
public final class WriterCommand implements Writer {
    private static final int LONGEST_COMPLAINT = 300;
    private static final int SHORTEST_SECRET = 8;
    private static final Pattern SECRET_VARIABLE = Pattern.compile("KEY|TOKEN|SECRET|PASSWORD");

    private interface Call {
        String answer(String prompt, WriterRun run) throws IOException;
    }

    private final String name;
    private final Repository repository;
    private final Duration limit;
    private final Call call;

    private WriterCommand(String name, Repository repository, Call call) {
        this.name = name;
        this.repository = repository;
        this.call = call;
        limit = repository.settings().writerLimit();
    }

    /** The shell command in {@code rekal.writer}. Refuses a setting that the user may not have made. */
    public static WriterCommand of(Repository repository) {
        String command = OwnSetting.of(repository, "rekal.writer")
                .orElseThrow(() -> new RekalException(
                        "rekal.writer names no command. Set it with: git config --global rekal.writer COMMAND"))
                .value();
        return new WriterCommand(
                "command", repository, (prompt, run) -> run.answer(List.of(WriterRun.SHELL, "-c", command), prompt));
    }

    /** An agent's own program. A model's name may hold a path or an account's number, so only its last part is recorded. */
    static WriterCommand of(Repository repository, String source, AgentWriter agent) {
        String model = agent.model()
                .map(name -> " (" + name.substring(name.lastIndexOf('/') + 1) + ")")
                .orElse("");
        return new WriterCommand(source + model, repository, agent::answer);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String answer(String prompt) {
        try (WriterRun run = new WriterRun(repository.environment(), limit)) {
            return call.answer(prompt, run);
        } catch (IOException cause) {
            throw RekalException.cannot("run the writer", cause);
        } catch (RekalException failure) {
            // It is not kept as the cause, since it is not redacted.
            throw new RekalException(Titles.cut(redact(RekalException.reason(failure)), LONGEST_COMPLAINT));
        }
    }

    /** A provider may repeat the key that it refuses, in a form that no rule knows. */
    private String redact(String complaint) {
        String text = complaint;
        for (Map.Entry<String, String> variable :
                repository.environment().variables().entrySet()) {
            if (SECRET_VARIABLE.matcher(variable.getKey()).find()
                    && variable.getValue().length() >= SHORTEST_SECRET) {
                text = text.replace(variable.getValue(), Redactor.MARK);
            }
        }
        return Redactor.of(repository).redact(text);
    }
}
