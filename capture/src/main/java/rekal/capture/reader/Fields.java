package rekal.capture.reader;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;

/** Reads the kinds of field that all transcripts have. */
public final class Fields {
    private static final Instant LATEST = Instant.ofEpochSecond(7_258_118_400L); // the year 2200

    private static final int LONGEST_TIME = 80;

    private Fields() {}

    /** A time in words, or a number of seconds, milliseconds or microseconds. */
    public static @Nullable Instant time(Json value) {
        if (value.isText() && !value.text().matches("\\d{9,16}(?:\\.\\d{1,9})?")) {
            return time(value.text());
        }
        long number = value.isText() ? Long.parseLong(value.text().replaceFirst("\\..*", "")) : value.number();
        long millis = toMillis(number);
        return millis == 0 || millis > LATEST.toEpochMilli() ? null : Instant.ofEpochMilli(millis);
    }

    /** Tells a number's unit by its size. */
    private static long toMillis(long number) {
        if (number < LATEST.getEpochSecond()) {
            return Math.max(0, number) * 1000;
        }
        return number < LATEST.toEpochMilli() ? number : number / 1000;
    }

    /** An ISO time, or one as {@link SpeltTimes people write it}. With no zone it is UTC. Null for anything else. */
    public static @Nullable Instant time(String text) {
        try {
            Instant time = isPlainUtc(text) ? plainUtc(text) : loose(text);
            return time == null || time.isBefore(Instant.EPOCH) || time.isAfter(LATEST) ? null : time;
        } catch (DateTimeException | NumberFormatException _) {
            return null;
        }
    }

    private static @Nullable Instant loose(String text) {
        if (text.isEmpty() || text.length() > LONGEST_TIME) {
            return null;
        }
        String iso = text.strip()
                .replace('/', '-')
                .replaceFirst(" ", "T")
                .replace(" ", "")
                .replaceFirst("(?i)UTC$", "Z")
                .replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2");
        try {
            return DateTimeFormatter.ISO_DATE_TIME.withZone(ZoneOffset.UTC).parse(iso, Instant::from);
        } catch (DateTimeException _) {
            return SpeltTimes.parse(text).orElse(null);
        }
    }

    /** Nearly every record has this form, and the general parser takes longer than the rest of the record. */
    private static boolean isPlainUtc(String text) {
        return text.length() == 24 && text.charAt(10) == 'T' && text.charAt(19) == '.' && text.charAt(23) == 'Z';
    }

    private static Instant plainUtc(String text) {
        return LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10))
                .atTime(digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, 19))
                .withNano(digits(text, 20, 23) * 1_000_000)
                .toInstant(ZoneOffset.UTC);
    }

    private static int digits(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }

    /** The text of a content field: a string, a block with {@code text}, or an array of such blocks. */
    public static String content(Json content) {
        return String.join("\n", blocks(content));
    }

    public static List<String> blocks(Json content) {
        if (content.isText()) {
            return List.of(content.text());
        }
        List<String> texts = new ArrayList<>();
        for (Json block : content.isObject() ? List.of(content) : content.items()) {
            String text = block.isText() ? block.text() : block.text("text");
            if (!text.isEmpty()) {
                texts.add(text);
            }
        }
        return texts;
    }

    /** A path made absolute, if the folder is known. */
    public static @Nullable String path(@Nullable String path, String folder) {
        if (path == null || path.startsWith("/") || path.startsWith("~") || folder.isEmpty()) {
            return path;
        }
        return folder + "/" + path;
    }

    /** Whether an id is long enough to be taken as unique among all sessions. */
    public static boolean isUnique(String id) {
        return id.length() >= 20;
    }

    /** What stands between {@code <tag>} and its closing tag, or the end of the text. */
    public static String between(String text, String tag) {
        int open = text.indexOf('<' + tag + '>');
        if (open < 0) {
            return "";
        }
        int start = open + tag.length() + 2;
        int end = text.indexOf("</" + tag + '>', start);
        return text.substring(start, end < 0 ? text.length() : end).strip();
    }

    /** As {@link #between}, but up to the last closing tag, for a text that may itself hold the tag. */
    public static String within(String text, String tag) {
        int start = text.indexOf('<' + tag + '>') + tag.length() + 2;
        int end = text.lastIndexOf("</" + tag + '>');
        return text.substring(start, end < start ? text.length() : end).strip();
    }

    /** A text without its closed {@code <tag>} spans. */
    public static String without(String text, String tag) {
        String opening = '<' + tag + '>';
        String closing = "</" + tag + '>';
        StringBuilder rest = new StringBuilder();
        int copied = 0;
        for (int open = text.indexOf(opening); open >= 0; open = text.indexOf(opening, copied)) {
            int close = text.indexOf(closing, open);
            if (close < 0) {
                break;
            }
            rest.append(text, copied, open);
            copied = close + closing.length();
        }
        return copied == 0 ? text : rest.append(text, copied, text.length()).toString();
    }
}
