package io.trimtab.agent.pin;

import io.trimtab.common.model.NodeFacts;
import io.trimtab.common.model.Pin;

/** What became of a pin. */
enum PinState {
    PINNED(NodeFacts.PinStatus.PINNED),
    DRY_RUN("DryRun"),
    CGROUP_V2_REQUIRED("CgroupV2Required"),
    CGROUP_NOT_FOUND("CgroupNotFound"),
    NOT_EFFECTIVE("NotEffective"),
    INVALID_PIN("InvalidPin"),
    PIN_FAILED("PinFailed"),
    UNDO_FAILED("UndoFailed");

    private final String code;

    PinState(String code) {
        this.code = code;
    }

    NodeFacts.PinStatus of(Pin pin, String message) {
        return new NodeFacts.PinStatus(pin.pod(), pin.podUid(), pin.uid(), code, message);
    }
}
