package io.trimtab.common.app.internal;

import static java.util.Objects.requireNonNull;

import io.trimtab.common.BadInputException;
import io.trimtab.common.settings.Setting;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Function;
import org.springframework.boot.ssl.pem.PemContent;

/** What a PEM file held when it was read. */
public final class PemFile {
    private final Setting<?> setting;
    private final Path path;
    private final String text;

    private PemFile(Setting<?> setting, Path path, String text) {
        this.setting = setting;
        this.path = path;
        this.text = text;
    }

    /** One that cannot be read counts as empty, so that asking for its content gives the error. */
    public static PemFile read(Setting<?> setting, Path path) {
        try {
            return new PemFile(setting, path, Files.readString(path, StandardCharsets.ISO_8859_1));
        } catch (IOException unreadable) {
            return new PemFile(setting, path, "");
        }
    }

    /** At least one, or else it throws a {@link BadInputException}. */
    public List<X509Certificate> certificates() {
        return parse("a certificate", PemContent::getCertificates);
    }

    /** Throws a {@link BadInputException} if it has none. */
    public PrivateKey privateKey() {
        return parse("an unencrypted private key", pem -> requireNonNull(pem.getPrivateKey()));
    }

    public boolean hasTextOf(PemFile other) {
        return text.equals(other.text);
    }

    /** The cause is left out, since it might quote a key. */
    private <T> T parse(String expected, Function<PemContent, T> part) {
        try {
            return part.apply(requireNonNull(PemContent.of(text)));
        } catch (RuntimeException unusable) {
            throw new BadInputException(
                    "%s: %s is not a readable PEM file with %s".formatted(setting.key(), path, expected));
        }
    }
}
