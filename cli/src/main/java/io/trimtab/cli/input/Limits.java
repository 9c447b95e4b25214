package io.trimtab.cli.input;

/** What keeps a mistaken or hostile file from using up memory or time. */
final class Limits {
    static final int OBJECT_BYTES = 8 << 20;
    static final int DEPTH = 200;
    static final int ALIASED_NODES = 100_000;
    /** Each object wins back this many, so that any number of replicas may share a spec while work stays in step with the file. */
    static final int ALIASED_NODES_REGAINED = 1_000;

    private Limits() {}

    static Problem tooLarge(int line) {
        return new Problem(line, "the object that starts here is larger than the limit of 8 MiB");
    }

    static Problem tooDeep(int line) {
        return new Problem(line, "nested deeper than the limit of 200 levels");
    }

    static Problem tooManyAliased(int line) {
        return new Problem(line, "aliases expand to more than the limit of 100,000 nodes");
    }
}
