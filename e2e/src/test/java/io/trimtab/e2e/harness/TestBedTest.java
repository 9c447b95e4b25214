package io.trimtab.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.KubeException;
import io.trimtab.local.ClusterOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TestBedTest {
    @RegisterExtension
    static final TestBed bed = new TestBed(ClusterOptions::withoutScheduler);

    @Test
    void theClientNoticesAStalledWatchAndACutConnectionAndRecovers() {
        TcpProxy proxy = bed.closing(TcpProxy.to(bed.plane().port()));
        KubeClient kube = bed.closing(KubeClient.connect(bed.kubeconfigThrough(proxy), null));
        var namespaces = kube.all(ApiResource.NAMESPACES);
        var watch = namespaces.watch(namespaces.list(parser -> {})).open();

        proxy.stall();
        assertThatThrownBy(() -> watch.run((event, parser) -> {}))
                .isInstanceOf(KubeException.class)
                .hasMessageContaining("no whole answer");
        proxy.cut();
        assertThatThrownBy(namespaces::list).isInstanceOf(KubeException.class);
        proxy.restore();
        assertThat(namespaces.list()).isNotEmpty();
    }
}
