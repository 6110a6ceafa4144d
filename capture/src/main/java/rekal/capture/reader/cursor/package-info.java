/** Cursor's transcripts and its editor's database. */
@NullMarked
package rekal.capture.reader.cursor;

import org.jspecify.annotations.NullMarked;
