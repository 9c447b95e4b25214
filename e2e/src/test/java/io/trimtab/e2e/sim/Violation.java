package io.trimtab.e2e.sim;

/** A broken promise. An error, so that no handler in the product takes it for a failed call. */
final class Violation extends AssertionError {
    private static final long serialVersionUID = 1L;

    enum Promise {
        WHOLE_AND_FRESH_VIEW,
        NO_MORE_THAN_ALLOWED,
        CONVERGES,
        EXPLAINS
    }

    final Promise promise;

    Violation(Promise promise, String what) {
        super(what);
        this.promise = promise;
    }
}
