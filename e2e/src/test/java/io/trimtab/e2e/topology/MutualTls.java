package io.trimtab.e2e.topology;

import io.trimtab.local.Ports;
import io.trimtab.local.ServingCertificate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

/** Fresh certificates for the extender, a scheduler that it knows, and a stranger. */
final class MutualTls {
    private final ServingCertificate extender = ServingCertificate.forHosts(List.of(Ports.LOOPBACK));
    private final ServingCertificate known = ServingCertificate.forHosts(List.of("scheduler"));
    private final String[] settings;

    final HttpClient scheduler = client(known);
    final HttpClient stranger = client(ServingCertificate.forHosts(List.of("stranger")));

    MutualTls(Path dir) throws IOException {
        settings = new String[] {
            "trimtab.topology.extender-tls.certificate="
                    + Files.writeString(dir.resolve("tls.crt"), extender.certificatePem()),
            "trimtab.topology.extender-tls.key=" + Files.writeString(dir.resolve("tls.key"), extender.keyPem()),
            "trimtab.topology.extender-tls.client-ca="
                    + Files.writeString(dir.resolve("ca.crt"), known.certificatePem())
        };
    }

    String[] settings() {
        return settings;
    }

    HttpResponse<String> post(HttpClient client, int port, String path, String body) {
        var request = HttpRequest.newBuilder(URI.create("https://%s:%d%s".formatted(Ports.LOOPBACK, port, path)))
                .POST(HttpRequest.BodyPublishers.ofString(body));
        try {
            return client.send(request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException refused) {
            throw new UncheckedIOException(refused);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }

    private HttpClient client(ServingCertificate own) {
        var stores = new PemSslStoreBundle(
                PemSslStoreDetails.forCertificate(own.certificatePem()).withPrivateKey(own.keyPem()),
                PemSslStoreDetails.forCertificate(extender.certificatePem()));
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(SslBundle.of(stores).createSslContext())
                .build();
    }
}
