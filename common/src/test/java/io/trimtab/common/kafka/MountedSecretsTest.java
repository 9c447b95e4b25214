package io.trimtab.common.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trimtab.common.BadInputException;
import io.trimtab.common.settings.Settings;
import io.trimtab.common.settings.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountedSecretsTest {
    @TempDir
    Path secret;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            no Secret           | ''                                                                                        | ''
            a SCRAM user        | password=p;sasl.jaas.config=j                                                             | sasl.jaas.config=j;sasl.mechanism=SCRAM-SHA-512;security.protocol=SASL_SSL
            a TLS user          | user.crt=c;user.key=k;ca.crt=clients;user.password=p                                      | security.protocol=SSL;ssl.keystore.certificate.chain=c;ssl.keystore.key=k;ssl.keystore.type=PEM
            the access operator | bootstrap.servers=b:1;security.protocol=SASL_PLAINTEXT;sasl.mechanism=M;sasl.jaas.config=j | bootstrap.servers=b:1;sasl.jaas.config=j;sasl.mechanism=M;security.protocol=SASL_PLAINTEXT
            """)
    void readsEachShape(String name, String files, String properties) throws IOException {
        for (Map.Entry<String, String> file : pairs(files).entrySet()) {
            Files.writeString(secret.resolve(file.getKey()), file.getValue() + "\n");
        }

        assertThat(MountedSecrets.clientProperties(mounting(secret))).isEqualTo(pairs(properties));
    }

    @Test
    void aMissingFolderOrHalfAKeyPairIsBadInput() throws IOException {
        Files.writeString(secret.resolve("user.key"), "private");

        assertThatThrownBy(() -> new KafkaSettings(mounting(secret)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("both a certificate and its key")
                .hasMessageNotContaining("private");
        assertThatThrownBy(() -> new KafkaSettings(mounting(secret.resolve("absent"))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("credentials-dir: cannot read");
    }

    @Test
    void aMalformedLoginIsRefusedWithoutQuotingIt() throws IOException {
        Files.writeString(secret.resolve("sasl.jaas.config"), "Module required password=\"ab\"hunter2\";");

        assertThatThrownBy(() -> new KafkaSettings(mounting(secret)))
                .isInstanceOf(BadInputException.class)
                .hasNoCause()
                .hasMessageNotContaining("hunter2");
    }

    private static Settings mounting(Path folder) {
        return Settings.DEFAULTS.with(KafkaSettings.CREDENTIALS_DIR, folder.toString());
    }

    private static Map<String, String> pairs(String text) {
        return Values.pairs(text.replace(';', ',')).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
