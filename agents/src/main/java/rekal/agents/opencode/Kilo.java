package rekal.agents.opencode;

import java.io.IOException;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;

/** Kilo is a fork of OpenCode, and stores its sessions in the same way. */
public final class Kilo extends OpenCodeReader {
    public Kilo() {
        super("kilo");
    }

    /** Only its name tells Kilo's database from OpenCode's. */
    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        return input.content().isSqlite()
                && Folders.stem(input.file().path()).matches("kilo(?:-.*)?")
                && super.importFrom(input, sink);
    }
}
