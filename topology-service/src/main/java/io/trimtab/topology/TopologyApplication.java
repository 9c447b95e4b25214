package io.trimtab.topology;

import io.trimtab.common.app.TrimtabApplication;

public final class TopologyApplication {
    private TopologyApplication() {}

    public static void main(String[] args) {
        TrimtabApplication.run(new TopologyModule(), args);
    }
}
