package io.leakchaser.it;

import static io.leakchaser.it.AttachIT.assertRefused;
import static io.leakchaser.it.Tools.leakchaser;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.shop.JdkShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report of a real leak, on the command line and in a browser. */
class StoredReportIT {
  private static Path folder;

  @BeforeAll
  static void leak() {
    try (Shop shop = Shop.open(Jvm.running(JdkShop.class).flags("-Dleak=true"))) {
      shop.load(3_000);
      folder = shop.fork().finish().folder().resolve("report");
    }
  }

  @Test
  void isRenderedAsTextAndAsThePageThatTheAgentWrote() throws IOException {
    String json = folder.resolve("report.json").toString();

    assertThat(leakchaser("report", json).stdout()).contains("piles up in " + Shop.HOLDER);
    assertThat(leakchaser("report", folder.toString(), "--format=HTML").stdout())
        .isEqualTo(Files.readString(folder.resolve("report.html")));
  }

  @Test
  void whatIsNoReportIsNamed() {
    assertRefused(leakchaser("report", "missing.json"), "there is no file missing.json");
    assertRefused(
        leakchaser("report", folder.resolve("report.html").toString()), "not a LeakChaser report");
  }

  @Test
  void chromiumShowsItLightAndDark(@TempDir Path profile) throws IOException {
    Run light = chromium(profile, "--dump-dom", "--blink-settings=preferredColorScheme=1");
    Run dark = chromium(profile, "--blink-settings=preferredColorScheme=0");

    assertThat(light.stdout().replace("<wbr>", ""))
        .contains(Shop.HOLDER, "<svg", "<details", "JdkShop.handle")
        .doesNotContain("<script", "src=", "href=\"http");
    assertThat(brightness(light)).isGreaterThan(180);
    assertThat(brightness(dark)).isLessThan(80);
  }

  private static Run chromium(Path profile, String... flags) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Tools.installed("chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + profile,
                "--window-size=1100,1000",
                "--screenshot=page.png"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    command.addAll(List.of(flags));
    command.add(folder.resolve("report.html").toUri().toString());
    return Tools.run(command);
  }

  /** The mean of the green channel, from 0 to 255. */
  private static double brightness(Run browser) throws IOException {
    assertThat(browser.folder().resolve("page.png")).as("%s", browser).exists();
    var page = ImageIO.read(browser.folder().resolve("page.png").toFile());
    int[] pixels = page.getRGB(0, 0, page.getWidth(), page.getHeight(), null, 0, page.getWidth());
    return Arrays.stream(pixels).map(rgb -> (rgb >> 8) & 0xff).average().orElseThrow();
  }
}
