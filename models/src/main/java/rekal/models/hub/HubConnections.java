package rekal.models.hub;

import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import rekal.models.ModelException;

/** Opens connections through the user's proxy, trusting the user's certificates. */
final class HubConnections {
    private static final int TIMEOUT_MILLIS = 60_000;
    private static final int CONNECT_MILLIS = 15_000;

    private final HubSettings settings;

    HubConnections(HubSettings settings) {
        this.settings = settings;
    }

    HttpURLConnection open(URI address) throws IOException {
        Optional<URI> proxy = settings.proxyFor(address);
        HttpURLConnection connection = (HttpURLConnection)
                address.toURL().openConnection(proxy.map(HubConnections::proxy).orElse(Proxy.NO_PROXY));
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(CONNECT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        connection.setRequestProperty("Accept-Encoding", "identity");
        connection.setRequestProperty("User-Agent", "rekal");
        proxy.map(URI::getUserInfo).ifPresent(login -> connection.setAuthenticator(proxyLogin(login)));
        // Large files come from another host, which must not see the token.
        if (address.resolve("/").equals(settings.endpoint().resolve("/"))) {
            settings.variable("HF_TOKEN")
                    .ifPresent(token -> connection.setRequestProperty("Authorization", "Bearer " + token));
        }
        Optional<Path> bundle = settings.variable("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
                .map(Path::of)
                .filter(Files::isRegularFile);
        if (connection instanceof HttpsURLConnection secure && bundle.isPresent()) {
            secure.setSSLSocketFactory(trusting(bundle.get()));
        }
        return connection;
    }

    private static Proxy proxy(URI address) {
        boolean socks = address.getScheme().startsWith("socks");
        int defaultPort = socks ? 1080 : 80;
        int port = address.getPort() > 0 ? address.getPort() : defaultPort;
        return new Proxy(socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, new InetSocketAddress(address.getHost(), port));
    }

    /** For HTTPS the JDK sends it only if {@code jdk.http.auth.tunneling.disabledSchemes} is empty, as in the installed program. */
    private static Authenticator proxyLogin(String login) {
        String[] parts = login.split(":", 2);
        String password = parts.length > 1 ? parts[1] : "";
        return new Authenticator() {
            @Override
            protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                return getRequestorType() == RequestorType.PROXY
                        ? new PasswordAuthentication(parts[0], password.toCharArray())
                        : null;
            }
        };
    }

    private static SSLSocketFactory trusting(Path bundle) throws IOException {
        try (InputStream input = Files.newInputStream(bundle)) {
            KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
            roots.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(input)) {
                roots.setCertificateEntry("root" + roots.size(), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(roots);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException cause) {
            throw new ModelException("cannot use the certificates in " + bundle + ": " + cause.getMessage(), cause);
        }
    }
}
