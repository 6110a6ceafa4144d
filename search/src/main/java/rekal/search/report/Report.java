package rekal.search.report;

import java.util.List;

/**
 * The figures of a repository or an author. docs/commands.md defines each.
 *
 * @param subject {@code repository}, or an email address
 * @param periods oldest first, without those in which nothing happened
 * @param partial how many commits count with no lines, because the clone lacks their files
 */
public record Report(String subject, String head, Period period, Figures total, List<Figures> periods, int partial) {
    /** What to show below the figures. */
    public static final String CAVEAT =
            "These figures describe work, and do not rate people. Agents' lines are those with a captured session.";

    public String title() {
        return ReportTables.title(this);
    }

    /** The figures as tables, for any layout. */
    public List<Section> sections() {
        return ReportTables.of(this);
    }

    public String markdown() {
        return ReportTables.markdown(this);
    }

    /** A table. The first row names the columns. The first column holds names, and the others numbers. */
    public record Section(String title, List<List<String>> rows) {}

    /** {@code codeLines} are the added lines that are not blank, of which {@code agentLines} are a part. */
    public record Figures(
            String label,
            long commits,
            long added,
            long removed,
            long codeLines,
            long agentLines,
            long alive,
            long sessions,
            long reverts,
            long quickFixes,
            List<Usage> tokens,
            List<Ranked> discussed,
            List<Ranked> reworked,
            List<Critical> critical) {
        public double agentShare() {
            return codeLines == 0 ? 0 : (double) agentLines / codeLines;
        }
    }

    /** One model's tokens. {@code input} leaves out the cached ones. */
    public record Usage(String model, long input, long output, long cacheRead, long cacheWrite) {
        Usage plus(Usage other) {
            return new Usage(
                    model,
                    input + other.input,
                    output + other.output,
                    cacheRead + other.cacheRead,
                    cacheWrite + other.cacheWrite);
        }
    }

    /** A file, with its number of sessions or commits. */
    public record Ranked(String path, long count) {}

    /** What happened to a file that is to be called out. */
    public record Critical(String path, long commits, long added, long removed, long agentLines, long quickFixes) {
        Critical plus(Critical other) {
            return new Critical(
                    path,
                    commits + other.commits,
                    added + other.added,
                    removed + other.removed,
                    agentLines + other.agentLines,
                    quickFixes + other.quickFixes);
        }
    }
}
