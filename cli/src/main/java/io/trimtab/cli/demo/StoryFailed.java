package io.trimtab.cli.demo;

/** The cluster did not show what the story expects. */
final class StoryFailed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    StoryFailed(String message) {
        super(message);
    }
}
