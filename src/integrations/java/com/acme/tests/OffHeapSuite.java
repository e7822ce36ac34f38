package com.acme.tests;

import io.leakchaser.junit.LeakTest;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestMethodOrder;

/** Leak tests for native=guard. It reaches Unsafe by reflection, as javac warns of the name. */
@TestMethodOrder(MethodOrderer.MethodName.class)
public class OffHeapSuite {
  private static Object unsafe;

  @BeforeAll
  static void findUnsafe() throws ReflectiveOperationException {
    var field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    field.setAccessible(true);
    unsafe = field.get(null);
    free(write(8, 0));
  }

  private static long write(long size, long offset) throws ReflectiveOperationException {
    Class<?> type = unsafe.getClass();
    long block = (Long) type.getMethod("allocateMemory", long.class).invoke(unsafe, size);
    type.getMethod("putByte", long.class, byte.class).invoke(unsafe, block + offset, (byte) 0);
    return block;
  }

  private static void free(long block) throws ReflectiveOperationException {
    unsafe.getClass().getMethod("freeMemory", long.class).invoke(unsafe, block);
  }

  @LeakTest
  void forgetsToFree() throws ReflectiveOperationException {
    write(13, 12);
  }

  @LeakTest
  void overruns() throws ReflectiveOperationException {
    free(write(13, 13));
  }

  @LeakTest
  void staysWithinBounds() throws ReflectiveOperationException {
    free(write(13, 12));
  }
}
