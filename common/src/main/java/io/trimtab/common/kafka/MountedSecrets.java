package io.trimtab.common.kafka;

import io.trimtab.common.BadInputException;
import io.trimtab.common.settings.Setting;
import io.trimtab.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Kafka client properties from Secrets in the shapes that Strimzi gives them. They are read once, at start. */
final class MountedSecrets {
    private static final String PROTOCOL = "security.protocol";
    private static final String JAAS = "sasl.jaas.config";
    private static final String TRUSTED = "ssl.truststore.certificates";
    private static final String CERTIFICATE = "ssl.keystore.certificate.chain";
    private static final String KEY = "ssl.keystore.key";

    /** A user Secret's own {@code ca.crt} signs clients, not brokers, so it is not among them. */
    private static final Map<String, String> PROPERTY_OF_FILE = Map.ofEntries(
            Map.entry("user.crt", CERTIFICATE),
            Map.entry("user.key", KEY),
            Map.entry(JAAS, JAAS),
            Map.entry("bootstrap.servers", "bootstrap.servers"),
            Map.entry(PROTOCOL, PROTOCOL),
            Map.entry("sasl.mechanism", "sasl.mechanism"),
            Map.entry("ssl.truststore.crt", TRUSTED),
            Map.entry("ssl.keystore.crt", CERTIFICATE),
            Map.entry(KEY, KEY));

    private MountedSecrets() {}

    /** An optional Secret that does not exist is mounted as an empty folder, and gives nothing. */
    static Map<String, String> clientProperties(Settings settings) {
        var properties = new HashMap<String, String>();
        read(settings, KafkaSettings.CREDENTIALS_DIR, PROPERTY_OF_FILE::containsKey)
                .forEach((file, text) -> properties.put(PROPERTY_OF_FILE.get(file), text));
        // While an authority is being replaced, the Secret holds the old certificate beside the new.
        read(settings, KafkaSettings.CA_DIR, file -> file.endsWith(".crt"))
                .values()
                .forEach(pem -> properties.merge(TRUSTED, pem, (first, next) -> first + "\n" + next));
        if (properties.containsKey(CERTIFICATE) != properties.containsKey(KEY)) {
            throw new BadInputException("%s: mutual TLS needs both a certificate and its key, as user.crt and user.key"
                    .formatted(KafkaSettings.CREDENTIALS_DIR.key()));
        }
        if (properties.containsKey(JAAS)) {
            properties.putIfAbsent("sasl.mechanism", "SCRAM-SHA-512");
            properties.putIfAbsent(PROTOCOL, "SASL_SSL");
        }
        if (properties.containsKey(TRUSTED)) {
            properties.put("ssl.truststore.type", "PEM");
            properties.putIfAbsent(PROTOCOL, "SSL");
        }
        if (properties.containsKey(KEY)) {
            properties.put("ssl.keystore.type", "PEM");
            properties.putIfAbsent(PROTOCOL, "SSL");
        }
        return properties;
    }

    private static SortedMap<String, String> read(Settings settings, Setting<String> folder, Predicate<String> wanted) {
        var texts = new TreeMap<String, String>();
        String path = settings.get(folder);
        if (path.isEmpty()) {
            return texts;
        }
        try (Stream<Path> files = Files.list(Path.of(path))) {
            for (Path file : files.filter(each -> wanted.test(each.getFileName().toString()))
                    .toList()) {
                texts.put(file.getFileName().toString(), Files.readString(file).strip());
            }
            return texts;
        } catch (IOException unreadable) {
            throw new BadInputException(
                    "%s: cannot read %s; it must be a folder of text files that this user may read"
                            .formatted(folder.key(), path),
                    unreadable);
        }
    }
}
