package io.trimtab.e2e.install;

import io.trimtab.common.kafka.BusException;
import io.trimtab.local.EmbeddedBroker;
import io.trimtab.local.Ports;
import io.trimtab.local.ServingCertificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A broker that demands TLS, SCRAM and ACLs, with the test playing Strimzi's operators. A second listener demands mutual
 * TLS, and the plain one is the test's own way in, as a super user.
 */
final class GuardedKafka implements AutoCloseable {
    private final int scramPort = Ports.free();
    private final int mutualPort = Ports.free();
    private final ServingCertificate server = ServingCertificate.forHosts(List.of(Ports.LOOPBACK));
    private final ServingCertificate client = ServingCertificate.forHosts(List.of("client"));
    private final Path secrets;
    private final EmbeddedBroker broker;

    GuardedKafka(Path dir) throws IOException {
        secrets = dir.resolve("secrets");
        broker = EmbeddedBroker.start(
                dir.resolve("guarded-kafka"),
                0,
                Map.ofEntries(
                        Map.entry(
                                "listeners",
                                "SASL_SSL://127.0.0.1:%d,SSL://127.0.0.1:%d".formatted(scramPort, mutualPort)),
                        Map.entry("ssl.keystore.type", "PEM"),
                        Map.entry("ssl.keystore.certificate.chain", server.certificatePem()),
                        Map.entry("ssl.keystore.key", server.keyPem()),
                        Map.entry("ssl.truststore.type", "PEM"),
                        Map.entry("ssl.truststore.certificates", client.certificatePem()),
                        Map.entry("listener.name.ssl.ssl.client.auth", "required"),
                        Map.entry("ssl.principal.mapping.rules", "RULE:^.*$/trimtab-agent/"),
                        Map.entry("sasl.enabled.mechanisms", "SCRAM-SHA-512"),
                        Map.entry(
                                "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config",
                                "org.apache.kafka.common.security.scram.ScramLoginModule required;"),
                        Map.entry("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer"),
                        Map.entry("super.users", "User:ANONYMOUS")));
        writeSecret("trimtab-cluster-ca-cert", Map.of("ca.crt", server.certificatePem()));
        writeSecret(
                "agent-by-certificate",
                Map.of(
                        "user.crt",
                        client.certificatePem(),
                        "user.key",
                        client.keyPem(),
                        "ca.crt",
                        client.certificatePem()));
    }

    String plain() {
        return broker.bootstrapServers();
    }

    String scram() {
        return "127.0.0.1:" + scramPort;
    }

    String mutualTls() {
        return "127.0.0.1:" + mutualPort;
    }

    Path secret(String name) {
        return secrets.resolve(name);
    }

    /** Gives each KafkaUser its password, its ACLs and its Secret. */
    void reconcile(List<ObjectNode> users) throws IOException {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", plain()))) {
            for (ObjectNode user : users) {
                String name = user.at("/metadata/name").asString();
                String password = UUID.randomUUID().toString();
                BusException.await(admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                                name, new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), password)))
                        .all());
                BusException.await(admin.createAcls(user.at("/spec/authorization/acls")
                                .valueStream()
                                .flatMap(acl -> bindings(name, acl))
                                .toList())
                        .all());
                writeSecret(
                        name,
                        Map.of(
                                "password",
                                password,
                                "sasl.jaas.config",
                                "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"%s\" password=\"%s\";"
                                        .formatted(name, password)));
            }
        }
    }

    @Override
    public void close() {
        broker.close();
    }

    private static Stream<AclBinding> bindings(String user, JsonNode acl) {
        var resource = new ResourcePattern(
                ResourceType.valueOf(constant(acl.at("/resource/type"))),
                acl.at("/resource/name").asString(),
                acl.at("/resource/patternType").asString("literal").equals("prefix")
                        ? PatternType.PREFIXED
                        : PatternType.LITERAL);
        return acl.path("operations")
                .valueStream()
                .map(operation -> new AclBinding(
                        resource,
                        new AccessControlEntry(
                                "User:" + user,
                                "*",
                                AclOperation.valueOf(constant(operation)),
                                AclPermissionType.ALLOW)));
    }

    private static String constant(JsonNode camelCase) {
        return camelCase.asString().replaceAll("(?<=.)([A-Z])", "_$1").toUpperCase(Locale.ROOT);
    }

    private void writeSecret(String name, Map<String, String> files) throws IOException {
        Files.createDirectories(secret(name));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(secret(name).resolve(file.getKey()), file.getValue());
        }
    }
}
