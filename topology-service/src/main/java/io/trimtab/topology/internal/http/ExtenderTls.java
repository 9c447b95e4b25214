package io.trimtab.topology.internal.http;

import io.trimtab.common.app.internal.PemFile;
import io.trimtab.common.settings.Setting;
import io.trimtab.common.settings.Settings;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;

/**
 * Mutual TLS for the extender. Replicas call each other by pod address, which no certificate names, so they know each other by
 * holding the same certificate.
 */
final class ExtenderTls {
    private final X509Certificate own;
    private final SslBundle bundle;

    private ExtenderTls(List<X509Certificate> chain, PrivateKey key, List<X509Certificate> clientAuthorities) {
        own = chain.get(0);
        List<X509Certificate> trusted =
                Stream.concat(clientAuthorities.stream(), Stream.of(own)).toList();
        bundle = SslBundle.of(new PemSslStoreBundle(PemSslStore.of(chain, key), PemSslStore.of(trusted, null)));
    }

    static Optional<ExtenderTls> from(Settings settings) {
        if (settings.get(ExtenderSettings.CERTIFICATE).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new ExtenderTls(
                read(settings, ExtenderSettings.CERTIFICATE).certificates(),
                read(settings, ExtenderSettings.KEY).privateKey(),
                read(settings, ExtenderSettings.CLIENT_CA).certificates()));
    }

    SslBundle server() {
        return bundle;
    }

    SSLContext towardsLeader() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(bundle.getManagers().getKeyManagers(), new TrustManager[] {new SameCertificate()}, null);
            return context;
        } catch (GeneralSecurityException unavailable) {
            throw new IllegalStateException("cannot set up TLS", unavailable);
        }
    }

    private static PemFile read(Settings settings, Setting<String> file) {
        return PemFile.read(file, Path.of(settings.get(file)));
    }

    private final class SameCertificate extends X509ExtendedTrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            if (chain.length == 0 || !own.equals(chain[0])) {
                throw new CertificateException("it does not hold this replica's certificate");
            }
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            checkServerTrusted(chain, type);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            checkServerTrusted(chain, type);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("only for calls to the leader");
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            checkClientTrusted(chain, type);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            checkClientTrusted(chain, type);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[] {own};
        }
    }
}
