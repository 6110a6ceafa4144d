package rekal.cli.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A range of memory that only shows a file. It cannot be written and never was, so its pages can be dropped at any time. */
record CleanMapping(long address, long length) {
    /** An entry of {@code smaps}: a private mapping of a file that is not writable, and then how much of it has been written. */
    private static final Pattern ENTRY = Pattern.compile(
            "^(\\p{XDigit}++)-(\\p{XDigit}++) r-[x-]p \\S++ \\S++ \\d++ ++/(?s:.*?)^Anonymous: *+(\\d++) kB(?s:.*?)^Swap: *+(\\d++) kB",
            Pattern.MULTILINE);

    /** @param smaps the text of Linux's {@code /proc/PID/smaps} */
    static List<CleanMapping> allIn(String smaps) {
        List<CleanMapping> clean = new ArrayList<>();
        for (MatchResult entry : ENTRY.matcher(smaps).results().toList()) {
            // The loader writes some pages before it protects them, and those may be in memory or in swap.
            if (entry.group(3).equals("0") && entry.group(4).equals("0")) {
                long from = Long.parseUnsignedLong(entry.group(1), 16);
                clean.add(new CleanMapping(from, Long.parseUnsignedLong(entry.group(2), 16) - from));
            }
        }
        return clean;
    }
}
