package io.trimtab.admission.internal.http;

import io.trimtab.admission.internal.AdmissionSettings;
import io.trimtab.common.BadInputException;
import io.trimtab.common.app.internal.PemFile;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;

/** The serving certificate and its key, as their files hold them. A pair that cannot be used leaves the last good one in place. */
public final class CertificateFiles {
    private record Pair(PemFile certificateText, PemFile keyText, List<X509Certificate> chain, PrivateKey key) {}

    private final Path certificateFile;
    private final Path keyFile;
    private final InstantSource clock;
    private volatile Pair current;

    /** Throws a {@link BadInputException} unless the files hold a certificate and its key. */
    public CertificateFiles(Path certificateFile, Path keyFile, InstantSource clock) {
        this.certificateFile = certificateFile;
        this.keyFile = keyFile;
        this.clock = clock;
        this.current = read(null);
    }

    /** Whether the files now hold another pair. Throws a {@link BadInputException} if it cannot be used. */
    boolean reload() {
        Pair before = current;
        current = read(before);
        return !current.chain().equals(before.chain());
    }

    SslBundle bundle() {
        Pair pair = current;
        return SslBundle.of(new PemSslStoreBundle(PemSslStore.of(pair.chain(), pair.key()), null));
    }

    /** Set once it has expired. The API server then skips the webhook without a word. */
    public Optional<String> problem() {
        Instant end = current.chain().get(0).getNotAfter().toInstant();
        return clock.instant().isAfter(end)
                ? Optional.of("the webhook's certificate %s expired at %s, so new pods are not sized; renew it"
                        .formatted(certificateFile, end))
                : Optional.empty();
    }

    /** Files that have not changed are not checked again, since that takes a signature. */
    private Pair read(@Nullable Pair before) {
        PemFile certificateText = PemFile.read(AdmissionSettings.CERTIFICATE, certificateFile);
        PemFile keyText = PemFile.read(AdmissionSettings.PRIVATE_KEY, keyFile);
        if (before != null
                && certificateText.hasTextOf(before.certificateText())
                && keyText.hasTextOf(before.keyText())) {
            return before;
        }
        List<X509Certificate> chain = certificateText.certificates();
        PrivateKey key = keyText.privateKey();
        if (!belongTogether(chain.get(0), key)) {
            throw new BadInputException(
                    "the key in %s is not that of the certificate in %s".formatted(keyFile, certificateFile));
        }
        return new Pair(certificateText, keyText, chain, key);
    }

    /** The two files are replaced one after the other, so for a moment they may not. */
    private static boolean belongTogether(X509Certificate certificate, PrivateKey key) {
        try {
            Signature signature = Signature.getInstance(
                    switch (key.getAlgorithm()) {
                        case "EC" -> "SHA256withECDSA";
                        case "RSA" -> "SHA256withRSA";
                        default -> key.getAlgorithm();
                    });
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            return signature.verify(signed);
        } catch (GeneralSecurityException mismatch) {
            return false;
        }
    }
}
