package io.trimtab.agent.pin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.trimtab.agent.Folder;
import io.trimtab.common.model.NodeFacts.PinStatus;
import io.trimtab.common.model.Pin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

/** On a folder laid out like a cgroup tree. No kernel stands behind it, so each test says what the effective set is. */
class PinnerTest {
    private static final String TREE = "sys/fs/cgroup/";
    private static final String POD = TREE + "kubepods/podab-12/";
    private static final String LEDGER = "state/pins.json";
    private static final Pin PIN = pin("ab-12", "Guaranteed", "0-1");
    private static final PinOrders UNPIN = new PinOrders(List.of(), Set.of(PIN.id()));

    private Folder host;
    private String cgroupRoot = "/";

    @BeforeEach
    void makeTree(@TempDir Path root) {
        host = new Folder(root).write(TREE + "cgroup.controllers", "cpuset cpu memory\n");
        cgroup(POD);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            /,        Guaranteed, kubepods/podc-3
            /,        Burstable,  kubepods/burstable/podc-3
            /kubelet, BestEffort, kubelet/kubepods/besteffort/podc-3
            /,        Guaranteed, kubepods.slice/kubepods-podc_3.slice
            /,        BestEffort, kubepods.slice/kubepods-besteffort.slice/kubepods-besteffort-podc_3.slice
            /kubelet, Burstable,  kubelet.slice/kubelet-kubepods.slice/kubelet-kubepods-burstable.slice/kubelet-kubepods-burstable-podc_3.slice
            """)
    void writesThePodsFileUnderEitherDriver(String root, String qosClass, String folder) {
        cgroupRoot = root;
        cgroup(TREE + folder + "/");
        host.write(TREE + folder + "/container/cpuset.cpus", "4-5\n");

        assertThat(states(pinner(), wanting(pin("c-3", qosClass, "0-1,32")))).containsExactly("Pinned");
        assertThat(host.read(TREE + folder + "/cpuset.cpus")).isEqualTo("0-1,32");
        assertThat(host.read(TREE + folder + "/container/cpuset.cpus")).isEqualTo("4-5\n");
    }

    @ParameterizedTest
    @CsvSource({"ab-12/../podab-12, Guaranteed, 0", "ab-12, Gold, 0", "ab-12, Guaranteed, ''", "ab-12, Guaranteed, all"
    })
    void refusesAnInvalidPin(String uid, String qosClass, String cpus) {
        assertThat(states(pinner(), wanting(pin(uid, qosClass, cpus)))).containsExactly("InvalidPin");
        assertUntouched();
    }

    @Test
    void waitsForAMissingCgroupAndCreatesNothing() {
        Pinner pinner = pinner();
        PinOrders orders = wanting(pin("d", "Guaranteed", "0-1"));
        assertThat(states(pinner, orders)).containsExactly("CgroupNotFound");
        assertThat(host.root().resolve(TREE + "kubepods/podd")).doesNotExist();

        cgroup(TREE + "kubepods/podd/");

        assertThat(states(pinner, orders)).containsExactly("Pinned");
    }

    @Test
    void rewritesOnlyASetThatDiffers() throws IOException {
        Path file = host.root().resolve(POD + "cpuset.cpus");
        pinner().apply(wanting(PIN));
        host.write(POD + "cpuset.cpus", "0,1\n");
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));

        pinner().apply(wanting(PIN));
        assertThat(Files.getLastModifiedTime(file).toMillis()).isZero();

        host.write(POD + "cpuset.cpus", "\n");
        pinner().apply(wanting(PIN));
        assertThat(cpus()).isEqualTo("0-1");
    }

    @Test
    void undoesItsOwnPinAfterARestartWithTheParentsSet() {
        pinner().apply(wanting(PIN));
        cgroupRoot = "/moved";

        assertThat(states(pinner(), UNPIN)).isEmpty();
        assertThat(cpus()).isEqualTo("0-63");
        assertThat(host.read(LEDGER)).doesNotContain("ab-12");
    }

    @Test
    void leavesAnothersPinAlone() {
        host.write(POD + "cpuset.cpus", "0-1\n");

        pinner().apply(UNPIN);

        assertThat(cpus()).isEqualTo("0-1\n");
    }

    @Test
    void keepsAndReportsAPinThatTheBusNoLongerMentionsUntilItsPodEnds() throws IOException {
        pinner().apply(wanting(PIN));
        host.write(POD + "cpuset.cpus", "\n");

        assertThat(pinner().apply(PinOrders.NONE))
                .extracting(PinStatus::pinId, PinStatus::state)
                .containsExactly(tuple(PIN.id(), "Pinned"));
        assertThat(cpus()).isEqualTo("0-1");

        FileSystemUtils.deleteRecursively(host.root().resolve(POD));
        assertThat(pinner().apply(PinOrders.NONE)).isEmpty();
        assertThat(host.read(LEDGER)).doesNotContain("ab-12");
    }

    @Test
    void keepsAStaticPodPinnedWhenItsMirrorIsReplaced() {
        pinner().apply(wanting(PIN));
        var successor = new Pin("w1", PIN.pod(), "second-mirror", PIN.uid(), PIN.qosClass(), PIN.cpus());

        assertThat(pinner().apply(new PinOrders(List.of(successor), Set.of(PIN.id()))))
                .extracting(PinStatus::pinId)
                .containsExactly(successor.id());
        assertThat(cpus()).isEqualTo("0-1");
    }

    @Test
    void undoesAPinWithNoEffectAndTriesAgainOnlyWhenTheParentChanges() {
        host.write(POD + "cpuset.cpus.effective", "2-63\n").write(POD + "../cpuset.cpus.effective", "2-63\n");
        Pinner pinner = pinner();
        assertThat(states(pinner, wanting(PIN))).containsExactly("NotEffective");
        assertThat(cpus()).isEqualTo("2-63");

        host.write(POD + "cpuset.cpus", "7\n");
        assertThat(states(pinner, wanting(PIN))).containsExactly("NotEffective");
        assertThat(cpus()).isEqualTo("7\n");

        cgroup(POD);
        assertThat(states(pinner, wanting(PIN))).containsExactly("Pinned");
    }

    @Test
    void neverUndoesWithAnEmptyValue() {
        pinner().apply(wanting(PIN));
        host.write(POD + "../cpuset.cpus.effective", "\n");

        assertThat(states(pinner(), UNPIN)).containsExactly("UndoFailed");
        assertThat(cpus()).isEqualTo("0-1");
        assertThat(host.read(LEDGER)).contains("ab-12");
    }

    @Test
    void refusesAHostWithoutTheV2Controller() throws IOException {
        host.write(TREE + "cgroup.controllers", "cpu memory\n");
        assertThat(states(pinner(), wanting(PIN))).containsExactly("CgroupV2Required");

        Files.delete(host.root().resolve(TREE + "cgroup.controllers"));
        assertThat(states(pinner(), wanting(PIN))).containsExactly("CgroupV2Required");
        assertUntouched();
    }

    @Test
    void aDryRunNeitherPinsNorUndoes() {
        var dry = new Pinner(host.root(), host.root().resolve("state"), () -> "/", true);
        assertThat(states(dry, wanting(PIN))).containsExactly("DryRun");
        assertUntouched();

        pinner().apply(wanting(PIN));
        assertThat(states(dry, UNPIN)).containsExactly("DryRun");
        assertThat(cpus()).isEqualTo("0-1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"version\": 2, \"pins\": []}",
                "{\"version\": 1, \"pins\": [{",
                "{\"version\": 1, \"pins\": [{}]}",
                ""
            })
    void pinsNothingThatItCannotRecord(String ledger) {
        host.write(LEDGER, ledger);

        assertThat(states(pinner(), wanting(PIN))).containsExactly("PinFailed");
        assertThat(cpus()).isEqualTo("\n");
        assertThat(host.read(LEDGER)).isEqualTo(ledger);
    }

    private void assertUntouched() {
        assertThat(cpus()).isEqualTo("\n");
        assertThat(host.root().resolve("state")).doesNotExist();
    }

    private void cgroup(String folder) {
        host.write(folder + "cpuset.cpus", "\n")
                .write(folder + "cpuset.cpus.effective", "0-1\n")
                .write(folder + "../cpuset.cpus.effective", "0-63\n");
    }

    private String cpus() {
        return host.read(POD + "cpuset.cpus");
    }

    private Pinner pinner() {
        return new Pinner(host.root(), host.root().resolve("state"), () -> cgroupRoot, false);
    }

    private static List<String> states(Pinner pinner, PinOrders orders) {
        return pinner.apply(orders).stream().map(PinStatus::state).toList();
    }

    private static PinOrders wanting(Pin pin) {
        return new PinOrders(List.of(pin), Set.of());
    }

    private static Pin pin(String uid, String qosClass, String cpus) {
        return new Pin("w1", "kube-system/dns", "first", uid, qosClass, cpus);
    }
}
