package io.leakchaser.it;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.internal.InternalFutureFailureAccess;
import io.leakchaser.it.programs.FillingContainers;
import java.util.stream.Stream;
import org.apache.commons.collections4.map.LRUMap;
import org.ehcache.UserManagedCache;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.slf4j.Logger;
import org.springframework.util.ConcurrentLruCache;

/** The table of bounded containers, on the real libraries. */
class BoundsIT {
  @TestFactory
  Stream<DynamicTest> aBoundedContainerIsANoteWhileItFills() {
    Jvm jvm =
        Jvm.running(FillingContainers.class)
            .libraries(
                Caffeine.class,
                CacheBuilder.class,
                InternalFutureFailureAccess.class,
                LRUMap.class,
                UserManagedCache.class,
                Logger.class,
                ConcurrentLruCache.class);
    return Expectations.of(FillingContainers.class, jvm.run().completeReport(), "leak");
  }
}
