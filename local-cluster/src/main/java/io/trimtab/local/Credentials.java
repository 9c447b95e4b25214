package io.trimtab.local;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyPair;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys and tokens of one control plane. They are made afresh for each, in files that only their owner can read. */
final class Credentials {
    private static final String KUBECONFIG = """
            apiVersion: v1
            kind: Config
            current-context: trimtab-local
            contexts:
              - name: trimtab-local
                context: {cluster: trimtab-local, user: "%2$s"}
            clusters:
              - name: trimtab-local
                cluster:
                  server: %1$s
                  certificate-authority-data: %4$s
            users:
              - name: "%2$s"
                user:
                  token: %3$s
            """;

    final String adminToken = UUID.randomUUID().toString();
    final String trimtabToken = UUID.randomUUID().toString();

    private final Path dir;
    private final ServingCertificate certificate;

    Credentials(Path dir, Collection<String> hosts) {
        this.dir = dir;
        this.certificate = ServingCertificate.forHosts(hosts);
        KeyPair serviceAccounts = ServingCertificate.newKeyPair();
        write(dir.resolve("serving.crt"), certificate.certificatePem());
        write(dir.resolve("serving.key"), certificate.keyPem());
        write(dir.resolve("service-accounts.key"), ServingCertificate.pem(serviceAccounts.getPrivate()));
        write(dir.resolve("service-accounts.pub"), ServingCertificate.pem(serviceAccounts.getPublic()));
        write(
                dir.resolve("tokens.csv"),
                adminToken + ",admin,admin,system:masters\n" + trimtabToken + ",trimtab,trimtab,trimtab\n");
    }

    List<String> tlsFlags() {
        return List.of(
                "--tls-cert-file=" + dir.resolve("serving.crt"),
                "--tls-private-key-file=" + dir.resolve("serving.key"));
    }

    List<String> authenticationFlags() {
        return List.of(
                "--token-auth-file=" + dir.resolve("tokens.csv"),
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=" + dir.resolve("service-accounts.pub"),
                "--service-account-signing-key-file=" + dir.resolve("service-accounts.key"));
    }

    Path writeKubeconfig(Path file, String server, String user, String token) {
        return write(file, KUBECONFIG.formatted(server, user, token, certificate.authorityData()));
    }

    static boolean wrote(Path file) {
        try {
            String anyValues = Pattern.quote(KUBECONFIG).replaceAll("%\\d\\$s", Matcher.quoteReplacement("\\E.*\\Q"));
            return Files.readString(file).matches(anyValues);
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** By way of a temporary file, which is private, and so that no reader sees half of it. */
    static Path write(Path file, String text) {
        try {
            Path folder = Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
            Path draft = Files.writeString(Files.createTempFile(folder, ".draft", ""), text);
            return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
