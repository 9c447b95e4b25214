package io.trimtab.cli.demo;

/** One service's part of the story. It sets its own scene, so that it can be played again on the same cluster. */
interface Chapter {
    String title();

    /** Throws {@link StoryFailed} unless the API server shows every effect. */
    void play(Stage stage);
}
