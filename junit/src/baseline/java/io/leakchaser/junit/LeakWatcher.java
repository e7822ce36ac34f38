package io.leakchaser.junit;

import org.junit.jupiter.api.extension.InvocationInterceptor;

public final class LeakWatcher implements InvocationInterceptor {}
