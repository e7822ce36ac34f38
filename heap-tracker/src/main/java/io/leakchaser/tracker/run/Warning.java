package io.leakchaser.tracker.run;

/** Something that the user should know. Programs read the code, people the message. */
public record Warning(String code, String message) {}
