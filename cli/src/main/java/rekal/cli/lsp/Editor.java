package rekal.cli.lsp;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.GeneralClientCapabilities;
import org.eclipse.lsp4j.HoverCapabilities;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.PositionEncodingKind;
import org.eclipse.lsp4j.ShowDocumentCapabilities;
import org.eclipse.lsp4j.ShowDocumentParams;
import org.eclipse.lsp4j.TextDocumentClientCapabilities;
import org.eclipse.lsp4j.WindowClientCapabilities;
import org.eclipse.lsp4j.services.LanguageClient;
import rekal.capture.json.JsonText;
import rekal.cli.output.Text;

/** The editor at the other end, and what it has said that it can do. */
record Editor(
        LanguageClient client, String encoding, boolean markdown, boolean followsCommandLinks, boolean showsDocuments) {
    static Editor of(LanguageClient client, InitializeParams start) {
        Optional<ClientCapabilities> can = Optional.ofNullable(start.getCapabilities());
        return new Editor(
                client,
                can.map(ClientCapabilities::getGeneral).map(GeneralClientCapabilities::getPositionEncodings).stream()
                        .flatMap(List::stream)
                        .filter(Objects::nonNull)
                        .filter(
                                Set.of(
                                        PositionEncodingKind.UTF8,
                                        PositionEncodingKind.UTF16,
                                        PositionEncodingKind.UTF32)::contains)
                        .findFirst()
                        .orElse(PositionEncodingKind.UTF16),
                can.map(ClientCapabilities::getTextDocument)
                        .map(TextDocumentClientCapabilities::getHover)
                        .map(HoverCapabilities::getContentFormat)
                        .filter(formats -> formats.contains(MarkupKind.MARKDOWN))
                        .isPresent(),
                JsonText.parse(String.valueOf(start.getInitializationOptions()))
                        .get("commandLinks")
                        .isTrue(),
                can.map(ClientCapabilities::getWindow)
                        .map(WindowClientCapabilities::getShowDocument)
                        .map(ShowDocumentCapabilities::isSupport)
                        .orElse(false));
    }

    void tell(String message) {
        client.showMessage(new MessageParams(MessageType.Info, Text.oneLine(message)));
    }

    void log(String message) {
        client.logMessage(new MessageParams(MessageType.Warning, Text.safe(message)));
    }

    void show(Location place) {
        if (!showsDocuments) {
            tell("The conversation is in " + Path.of(URI.create(place.getUri())) + ", from line "
                    + (place.getRange().getStart().getLine() + 1) + ".");
            return;
        }
        ShowDocumentParams shown = new ShowDocumentParams(place.getUri());
        shown.setTakeFocus(true);
        shown.setSelection(place.getRange());
        CompletableFuture<?> _ = client.showDocument(shown);
    }
}
