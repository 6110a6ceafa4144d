package rekal.testkit;

/** What a command printed, and how it ended. */
public record Output(int exitCode, String out, String err) {
    public Output succeeded() {
        if (exitCode != 0) {
            throw new AssertionError("the command failed: " + this);
        }
        return this;
    }
}
