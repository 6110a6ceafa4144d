package rekal.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.Environment;
import rekal.capture.RekalException;

/** Asks a store's worker as the launcher does, but starts no process. Only for commands that may be run twice. */
public final class WorkerClient {
    /** A command's stdin is sent as if it were this variable. */
    public static final String INPUT = "REKAL_INPUT";

    /** The arguments that wake a dozing worker. They get no answer. */
    public static final List<String> WAKE = List.of("wake");

    private static final Pattern HEAD = Pattern.compile("HTTP\\S+ 200 .*?\r\n\r\n(\\d+)\n[^\n]*(?=\n)", Pattern.DOTALL);

    private WorkerClient() {}

    /** Has a dozing worker get ready for a question, and does not wait for that. */
    public static void wake(Environment environment) {
        Thread.ofPlatform().daemon().name("wake").start(() -> ask(environment, WAKE, ""));
    }

    /** Empty if there is no worker, or it declines, or it ends before it has answered. */
    static Optional<Commands.Outcome> ask(Environment environment, List<String> arguments, String input) {
        return WorkerSocket.around(environment.folder()).flatMap(socket -> ask(socket, environment, arguments, input));
    }

    /** The same, on a given socket. */
    public static Optional<Commands.Outcome> ask(
            Path socket, Environment environment, List<String> arguments, String input) {
        if (Stream.concat(arguments.stream(), Stream.of(input)).anyMatch(text -> text.contains("\0"))) {
            return Optional.empty();
        }
        try (ShortPath path = ShortPath.of(socket);
                SocketChannel worker = SocketChannel.open(path.address())) {
            Channels.newOutputStream(worker).write(request(environment, arguments, input));
            return outcome(new String(Channels.newInputStream(worker).readAllBytes(), UTF_8));
        } catch (ClosedByInterruptException cause) {
            throw new RekalException("the call was interrupted.", cause);
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private static byte[] request(Environment environment, List<String> arguments, String input) {
        StringJoiner fields = new StringJoiner("\0");
        fields.add(environment.folder().toString()).add(Integer.toString(arguments.size()));
        arguments.forEach(fields::add);
        environment
                .with(Map.of("REKAL_TERMINAL", ""))
                .variables()
                .forEach((name, value) -> fields.add(name + "=" + value));
        byte[] body = fields.add(INPUT + "=" + input).toString().getBytes(UTF_8);
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        request.writeBytes(("POST / HTTP/1.0\r\nContent-Length: " + body.length + "\r\n\r\n").getBytes(UTF_8));
        request.writeBytes(body);
        return request.toByteArray();
    }

    /** The answer is lines: the exit code, a pager, stderr, a full stop, stdout, and a full stop. */
    private static Optional<Commands.Outcome> outcome(String answer) {
        Matcher head = HEAD.matcher(answer);
        if (!head.lookingAt() || !answer.endsWith("\n.")) {
            return Optional.empty();
        }
        int stop = answer.indexOf("\n.\n", head.end());
        return stop < 0
                ? Optional.empty()
                : Optional.of(new Commands.Outcome(
                        Integer.parseInt(head.group(1)),
                        answer.substring(stop + "\n.\n".length(), answer.length() - 1),
                        answer.substring(head.end() + 1, stop + 1)));
    }
}
