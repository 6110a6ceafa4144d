package rekal.cli.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PositionEncodingKind;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;

/** The text that an editor has of a file. The protocol ends a line at a carriage return too, and git does not. */
record Document(Path file, String text) {
    /** Counts characters as the editor does. */
    Document changed(TextDocumentContentChangeEvent change, String encoding) {
        Range range = change.getRange();
        if (range == null) {
            return new Document(file, change.getText());
        }
        int start = offsetOf(range.getStart(), encoding);
        return new Document(
                file,
                text.substring(0, start)
                        + change.getText()
                        + text.substring(Math.max(start, offsetOf(range.getEnd(), encoding))));
    }

    private int offsetOf(Position position, String encoding) {
        int at = startOf(position.getLine());
        for (int left = position.getCharacter();
                left > 0 && at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r'; ) {
            int character = text.codePointAt(at);
            at += Character.charCount(character);
            left -= switch (encoding) {
                case PositionEncodingKind.UTF8 -> Character.toString(character).getBytes(UTF_8).length;
                case PositionEncodingKind.UTF32 -> 1;
                default -> Character.charCount(character);
            };
        }
        return at;
    }

    private int startOf(int line) {
        int at = 0;
        for (int left = line; left > 0 && at < text.length(); at++) {
            left -= endsALine(at) ? 1 : 0;
        }
        return at;
    }

    private boolean endsALine(int at) {
        return text.charAt(at) == '\n' || (text.charAt(at) == '\r' && !text.startsWith("\n", at + 1));
    }

    /** git's number for one of the editor's lines, unless that is blank or beyond the end. */
    OptionalInt numberOf(int line) {
        int start = startOf(line);
        int end = offsetOf(new Position(line, Integer.MAX_VALUE), PositionEncodingKind.UTF16);
        return text.substring(start, end).isBlank()
                ? OptionalInt.empty()
                : OptionalInt.of(1
                        + (int) text.chars()
                                .limit(start)
                                .filter(character -> character == '\n')
                                .count());
    }

    /** The editor's line for each of git's, from the first on. */
    int[] editorLines() {
        IntStream.Builder lines = IntStream.builder().add(0);
        for (int at = 0, line = 0; at < text.length(); at++) {
            line += endsALine(at) ? 1 : 0;
            if (text.charAt(at) == '\n') {
                lines.add(line);
            }
        }
        return lines.build().toArray();
    }
}
