package io.trimtab.agent.facts;

import static org.assertj.core.api.Assertions.assertThat;

import io.trimtab.agent.Folder;
import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.model.NodeFacts.HostModel;
import io.trimtab.common.model.NodeFacts.Libvirt;
import io.trimtab.common.model.NodeFacts.Tsc;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LibvirtFilesTest {
    private static final String MAIN = "virsh_domcapabilities.xml";
    private static final String LEAST =
            "<domainCapabilities>%s<cpu><mode name='host-model'><model>m</model></mode></cpu></domainCapabilities>";
    private static final String FEATURES =
            "<cpu><feature policy='require' name='a'/><feature name='b'/><feature policy='disable' name='c'/></cpu>";

    private Folder folder;

    @BeforeEach
    void makeFolder(@TempDir Path root) {
        folder = new Folder(root);
    }

    @Test
    void readsEveryFile() {
        folder.write(MAIN, """
                <domainCapabilities>
                  <arch>x86_64</arch>
                  <cpu>
                    <mode name='host-model'>
                      <model> EPYC-Genoa </model><model>second</model><vendor>AMD</vendor>
                      <feature policy='require' name='invtsc'/><feature policy='disable' name='pcid'/>
                    </mode>
                    <mode name='custom'>
                      <model usable='yes' canonical='EPYC-v1'>EPYC</model><model usable='unknown'>Dhyana</model><model usable='yes'/>
                      <model usable='no'>Snowridge</model>
                      <blockers model='Snowridge'><feature policy='require' name='cldemote'/></blockers>
                    </mode>
                  </cpu>
                  <features>
                    <sev supported='yes'><maxESGuests>99</maxESGuests></sev><tdx supported='no'/>
                    <launchSecurity supported='yes'><enum name='sectype'><value>sev-snp</value></enum></launchSecurity>
                  </features>
                </domainCapabilities>
                """)
                .write("capabilities.xml", """
                <capabilities>
                  <host><cpu><counter name='tsc' frequency='5200000000' scaling='yes'/></cpu></host>
                  <guest><arch><machine canonical='pc-q35-9.0'>q35</machine><domain><machine>too-deep</machine></domain></arch></guest>
                  <guest><arch><machine>q35</machine><machine deprecated='yes'>virt-2.6</machine></arch></guest>
                </capabilities>
                """)
                .write("supported_features.xml", FEATURES)
                .write("virsh_domcapabilities_aarch64.xml", "<domainCapabilities/>")
                .write("virsh_domcapabilities_x86_64.xml", "\n")
                .write("proc/sys/kernel/sched_rt_runtime_us", "-1\n");

        assertThat(facts().libvirt())
                .isEqualTo(new Libvirt(
                        "amd64",
                        List.of("EPYC", "Dhyana"),
                        List.of("Snowridge"),
                        List.of("a"),
                        List.of("q35", "virt-2.6"),
                        new HostModel("EPYC-Genoa", "AMD", List.of("invtsc")),
                        new Tsc(5_200_000_000L, true),
                        true,
                        99,
                        List.of("sev-snp"),
                        false,
                        false,
                        List.of("arm64"),
                        null,
                        true));
        assertThat(facts().problems()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # in the main file,  in capabilities.xml, arch,  vendor, features
            <arch>s390x</arch>,  x86_64,              s390x, IBM,    a b
            '',                  aarch64,             arm64, ,       a
            '',                  '',                  amd64, ,       a
            """)
    void takesTheArchitectureFromTheFiles(String main, String host, String arch, String vendor, String features) {
        folder.write(MAIN, LEAST.formatted(main))
                .write(
                        "capabilities.xml",
                        "<capabilities><host><cpu><arch>%s</arch></cpu></host></capabilities>".formatted(host))
                .write("supported_features.xml", FEATURES);

        Libvirt libvirt = facts().libvirt();

        assertThat(libvirt.arch()).isEqualTo(arch);
        assertThat(libvirt.hostModel().vendor()).isEqualTo(vendor);
        assertThat(libvirt.features()).containsExactly(features.split(" "));
    }

    static Stream<List<String>> unusable() {
        String whole = LEAST.formatted("");
        return Stream.of(
                List.of("empty", "\n"),
                List.of("malformed at line 1", whole.substring(0, whole.length() - 1)),
                List.of("malformed at line 1", whole + "error: failed"),
                List.of("its root is <capabilities>", "<capabilities/>"),
                List.of("has no cpu/mode", "<domainCapabilities><cpu/></domainCapabilities>"),
                List.of(
                        "DOCTYPE",
                        "<!DOCTYPE domainCapabilities [<!ENTITY e 'aarch64'>]>" + LEAST.formatted("<arch>&e;</arch>")),
                List.of("levels", LEAST.formatted("<a>".repeat(200) + "</a>".repeat(200))),
                List.of("elements", LEAST.formatted("<a/>".repeat(60_000))),
                List.of("larger than 4 MiB", whole + " ".repeat(4 << 20)));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("unusable")
    void anUnusableMainFileLeavesLibvirtOut(List<String> problemAndFile) {
        folder.write(MAIN, problemAndFile.get(1)).write("supported_features.xml", FEATURES);

        assertThat(facts().libvirt()).isNull();
        assertThat(facts().problems())
                .singleElement()
                .asString()
                .startsWith(MAIN)
                .contains(problemAndFile.get(0));
    }

    @Test
    void anUnusableOptionalFileLeavesOutOnlyItsFields() {
        folder.write(MAIN, LEAST.formatted(""))
                .write("supported_features.xml", "\n")
                .write("proc/sys/kernel/sched_rt_runtime_us", "soon");

        assertThat(facts().libvirt().hostModel().name()).isEqualTo("m");
        assertThat(facts().libvirt().realtime()).isNull();
        assertThat(facts().problems())
                .containsExactly(
                        "supported_features.xml: empty",
                        "proc/sys/kernel/sched_rt_runtime_us: \"soon\" is not a whole number");
    }

    private NodeFacts.Spec facts() {
        return new Host(folder.root(), folder.root(), "kubelet.conf").facts(Instant.EPOCH);
    }
}
