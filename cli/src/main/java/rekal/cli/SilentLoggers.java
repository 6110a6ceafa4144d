package rekal.cli;

import java.util.ResourceBundle;

/**
 * The program's own {@link System.Logger}s, which say nothing. The JDK asks for one when it first starts a process, and would otherwise
 * open every jar in search of a finder.
 */
public final class SilentLoggers extends System.LoggerFinder implements System.Logger {
    @Override
    public System.Logger getLogger(String name, Module module) {
        return this;
    }

    @Override
    public String getName() {
        return "rekal";
    }

    @Override
    public boolean isLoggable(Level level) {
        return false;
    }

    @Override
    public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {}

    @Override
    public void log(Level level, ResourceBundle bundle, String format, Object... parameters) {}
}
