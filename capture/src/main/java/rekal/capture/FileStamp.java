package rekal.capture;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** What changes whenever a file is written or replaced. Unlike the time of modification, no program can set it back. */
public final class FileStamp {
    private FileStamp() {}

    public static String of(Path file, LinkOption... options) throws IOException {
        return Files.readAttributes(file, "unix:size,ino,ctime", options).toString();
    }
}
