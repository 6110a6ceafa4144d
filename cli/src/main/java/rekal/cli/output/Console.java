package rekal.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.json.JsonText;

/** A command's streams. Results go to stdout; progress, notes and questions to stderr. */
public final class Console {
    /** The variable that is set when {@code -C} has led to the folder, so that the user's shell is elsewhere. */
    public static final String RELOCATED = "REKAL_RELOCATED";

    private static final int DEFAULT_WIDTH = 80;
    private static final int NARROWEST = 30;

    private final Environment environment;
    private final InputStream in;
    private final PrintStream out;
    private final PrintStream err;
    private final Pager pager;
    private final ProgressBar bar;
    private final Pasteable pasteable;
    private boolean inputSpent;
    private boolean ownWordsOnly;

    public Console(Environment environment, InputStream in, OutputStream out, OutputStream err, Pager pager) {
        this.pasteable = new Pasteable(
                environment.variable(RELOCATED).map(_ -> environment.folder()).orElse(null));
        this.environment = environment;
        this.in = in;
        this.out = new PrintStream(new BufferedOutputStream(out), false, UTF_8);
        this.err = new PrintStream(err, true, UTF_8);
        this.pager = pager;
        this.bar = new ProgressBar(this.err, columns());
    }

    /** The launcher names the streams that are terminals, which Java cannot ask of each one. */
    private boolean isTerminal(String stream) {
        return environment.variable("REKAL_TERMINAL").orElse("").contains(stream);
    }

    private boolean isCapable(String stream) {
        return isTerminal(stream) && !environment.variable("TERM").orElse("").equals("dumb");
    }

    private int columns() {
        return environment
                .variable("COLUMNS")
                .filter(columns -> columns.matches("[1-9]\\d{0,3}"))
                .map(Integer::parseInt)
                .map(columns -> Math.max(NARROWEST, columns))
                .orElse(DEFAULT_WIDTH);
    }

    /** The width to wrap at. Text for a pipe is not wrapped. */
    public int width() {
        return isTerminal("out") ? columns() : Integer.MAX_VALUE;
    }

    public boolean hasColour() {
        return isCapable("out") && environment.variable("NO_COLOR").isEmpty();
    }

    public String styled(Style style, String text) {
        return hasColour() && !text.isEmpty() ? style.apply(text) : text;
    }

    public ZoneId zone() {
        return environment.zone();
    }

    public String date(Instant time) {
        return LocalDate.ofInstant(time, zone()).toString();
    }

    public String dateTime(Instant time) {
        return LocalDateTime.ofInstant(time, zone())
                .truncatedTo(ChronoUnit.MINUTES)
                .toString()
                .replace('T', ' ');
    }

    /** Prints a line that the caller has made {@link Text#safe}. */
    public void print(String line) {
        write(ownWordsOnly ? pasteable.within(line) : line);
    }

    private void write(String line) {
        bar.clear();
        out.append(line).append('\n');
    }

    /** Says that nothing that will be printed quotes a conversation or a file, so that every command in it is rekal's advice. */
    public void printsOwnWordsOnly() {
        ownWordsOnly = true;
    }

    /** Makes the commands in printed advice name the folder of {@code -C}. Notes get that by themselves. */
    public Pasteable pasteable() {
        return pasteable;
    }

    /** Prints one line of JSON. */
    public void json(@Nullable Object value) {
        write(Text.escaped(JsonText.write(value)));
    }

    /** What some printing would send to stdout, without colour. */
    public String rehearse(Consumer<Console> printing) {
        Map<String, String> plain = new HashMap<>(environment.variables());
        plain.put("NO_COLOR", "1");
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Console stage = new Console(
                new Environment(environment.folder(), plain), in, printed, OutputStream.nullOutputStream(), pager);
        printing.accept(stage);
        stage.flush();
        return printed.toString(UTF_8);
    }

    /** Prints lines, through the user's pager on a terminal. */
    public void page(List<String> lines) {
        String command = environment.variables().getOrDefault("PAGER", "less");
        if (!isCapable("out") || command.isBlank() || !pager.show(command, String.join("\n", lines) + "\n")) {
            lines.forEach(this::print);
        }
    }

    /** Sends what has been printed. Returns false once nobody reads it any more. */
    public boolean flush() {
        bar.clear();
        return !out.checkError();
    }

    public void note(String message) {
        noteVerbatim(pasteable.within(message));
    }

    /** For a note that quotes someone. */
    public void noteVerbatim(String message) {
        flush();
        err.print("rekal: " + Text.safe(message) + "\n");
    }

    public Progress progress() {
        return isCapable("err") ? bar : Progress.NONE;
    }

    public boolean canAsk() {
        return isTerminal("in") && isTerminal("err");
    }

    /** Reads a line from the terminal without showing it, or else all of the input, without its last line break. */
    public String readSecret() {
        java.io.Console terminal = isTerminal("in") ? System.console() : null;
        try {
            if (terminal != null) {
                return new String(requireNonNullElse(terminal.readPassword("The secret (not shown): "), new char[0]));
            }
            inputSpent = !isTerminal("in");
            return (inputSpent ? new String(in.readAllBytes(), UTF_8) : requireNonNullElse(readLine(in), ""))
                    .replace("\uFEFF", "")
                    .replace("\r\n", "\n")
                    .strip();
        } catch (IOException cause) {
            throw RekalException.cannot("read the input", cause);
        }
    }

    /** Unbuffered, so that the answer to the next question stays in the stream. */
    private static @Nullable String readLine(InputStream input) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int next = input.read();
        for (; next >= 0 && next != '\n'; next = input.read()) {
            line.write(next);
        }
        return next < 0 && line.size() == 0 ? null : line.toString(UTF_8);
    }

    private @Nullable String readAnswer() throws IOException {
        if (!inputSpent || !isTerminal("err")) {
            return readLine(in);
        }
        try (InputStream terminal = Files.newInputStream(Path.of("/dev/tty"))) {
            return readLine(terminal);
        }
    }

    /** Asks a question. Empty if the input has ended. */
    public Optional<Boolean> confirm(String question) {
        flush();
        err.print(question + " [y/N] ");
        try {
            String answer = readAnswer();
            if (answer == null || !isTerminal("in")) {
                err.print("\n");
            }
            return Optional.ofNullable(answer)
                    .map(word -> word.strip().toLowerCase(Locale.ROOT))
                    .map(word -> word.equals("y") || word.equals("yes"));
        } catch (IOException cause) {
            note("cannot read the answer: " + RekalException.reason(cause));
            return Optional.empty();
        }
    }
}
