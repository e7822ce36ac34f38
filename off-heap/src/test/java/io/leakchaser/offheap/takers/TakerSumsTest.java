package io.leakchaser.offheap.takers;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.pools.Taker;
import io.leakchaser.tracker.pools.Taker.Amount;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TakerSumsTest {
  @ParameterizedTest
  @CsvSource({
    "com.acme.Api.zip, java.util.zip.Deflater.init com.acme.Api.zip com.acme.Main.main",
    "com.acme.Api.scan, org.db.Db.open org.db.util.Scans.all com.acme.Api.lambda$scan$3",
    "io.github.you.App.run, io.github.me.Codec.init java.io.Writer.write io.github.you.App.run",
    "com.acme.Codec.init, com.acme.Codec.init com.acme.Main.main java.lang.Thread.run",
    "Codec.init, Codec.init Codec.open",
    "app.Api.read, java.lang.LeakChaserPools.take x.netty.buffer.PoolArena.allocate app.Api.read",
    "sun.nio.ch.Net.accept, sun.nio.ch.Net.accept java.lang.Thread.run"
  })
  void theTakerIsTheCallerOfWhatTook(String key, String methods) {
    assertThat(site("lib.so", methods.split(" ")).key()).isEqualTo(key);
  }

  @ParameterizedTest
  @CsvSource({
    "libz.so.1, libz.so.1",
    "librocksdbjni.so, librocksdbjni1234567890123.so",
    "sqlite-3.50-libsqlitejdbc.so, sqlite-3.50-0a1b2c3d-1234-4abc-9def-0123456789ab-libsqlitejdbc.so"
  })
  void withNoStackTheTakerIsTheLibraryByTheNameThatItAlwaysHas(String key, String file) {
    assertThat(site(file).key()).isEqualTo(key);
  }

  @Test
  void theAgentsOwnTakingsAreKnown() {
    assertThat(site("", "java.io.File.list", "io.leakchaser.agent.A.b").isAgents()).isTrue();
    assertThat(site("", "app.A.init", "io.leakchaser.agent.A.b").isAgents()).isFalse();
  }

  @Test
  void samplesAddUpByTakerUnderTheStackThatHasMost() {
    TakerSums sums = new TakerSums();
    TakingSite context = site("liba.so", "org.zip.Stream.create", "app.Api.send");
    TakingSite workspace = site("libb.so", "org.zip.Stream.write", "app.Api.send");
    sums.add(site("libc.so", "org.zip.Stream.create", "app.Api.other"), 1L, 50, 1);
    sums.add(context, 2L, 10, 1);
    sums.add(context, 3L, 10, 1);
    sums.add(workspace, 4L, 100, 4);

    List<Taker> takers = sums.takers();

    assertThat(takers).extracting(Taker::key).containsExactly("app.Api.send", "app.Api.other");
    assertThat(takers.get(0))
        .isEqualTo(
            new Taker(
                "app.Api.send",
                workspace.stack(),
                "libb.so",
                new Amount(6, Math.sqrt(12)),
                new Amount(420, Math.sqrt(120_000)),
                Map.of(2L, 10L, 3L, 10L, 4L, 100L)));
  }

  private static TakingSite site(String library, String... methods) {
    StringBuilder text = new StringBuilder(library);
    for (String method : methods) {
      text.append('\n').append(method).append("(A.java:1)");
    }
    return TakingSite.parse(text.toString());
  }
}
