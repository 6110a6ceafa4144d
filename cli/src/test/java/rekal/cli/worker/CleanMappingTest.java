package rekal.cli.worker;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CleanMappingTest {
    private static String entry(String head, int anonymous, int swap) {
        return "%s\nRss:  64 kB\nAnonymous:  %d kB\nAnonHugePages:  0 kB\nSwap:  %d kB\nSwapPss:  0 kB\nVmFlags: rd mr\n"
                .formatted(head, anonymous, swap);
    }

    @Test
    void onlyFilesThatWereNeverWrittenToCount() {
        String smaps = entry("1000-3000 r-xp 00000000 fe:00 7   /opt/rekal/native/libduckdb.so", 0, 0)
                + entry("3000-4000 r--p 00002000 fe:00 7   /opt/rekal/native/libduckdb.so", 4, 0)
                + entry("4000-5000 r--p 00003000 fe:00 7   /opt/rekal/native/libduckdb.so", 0, 4)
                + entry("5000-6000 rw-p 00004000 fe:00 7   /opt/rekal/native/libduckdb.so", 0, 0)
                + entry("6000-7000 r--p 00000000 00:00 0", 0, 0)
                + entry("7000-8000 r-xp 00000000 00:00 0   [vdso]", 0, 0)
                + entry("7f0000008000-7f0000009000 r--p 00000000 fe:00 8   /a path/with spaces", 0, 0);

        assertThat(CleanMapping.allIn(smaps))
                .containsExactly(new CleanMapping(0x1000, 0x2000), new CleanMapping(0x7f0000008000L, 0x1000));
    }
}
