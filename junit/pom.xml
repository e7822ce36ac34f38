<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.leakchaser</groupId>
    <artifactId>leakchaser-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>leakchaser-junit</artifactId>
  <name>LeakChaser junit</name>
  <description>The JUnit 5 extension.</description>

  <dependencies>
    <dependency>
      <groupId>io.leakchaser</groupId>
      <artifactId>leakchaser-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- For the extension to attach. Its jar contains all that it needs. -->
    <dependency>
      <groupId>io.leakchaser</groupId>
      <artifactId>leakchaser-agent</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- These tests have a script in its place. Those with the real one are in src/integrations. -->
          <classpathDependencyExcludes>io.leakchaser:leakchaser-agent</classpathDependencyExcludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.leakchaser.junit</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
