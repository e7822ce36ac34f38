<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.leakchaser</groupId>
    <artifactId>leakchaser-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>leakchaser-off-heap</artifactId>
  <name>LeakChaser off-heap</name>
  <description>Off-heap leaks, guards, models and peers.</description>

  <properties>
    <!-- A transformer must link no invokedynamic: it may be rewriting a class that linking needs. -->
    <string.concatenation>inline</string.concatenation>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
    </dependency>
    <dependency>
      <groupId>io.leakchaser</groupId>
      <artifactId>leakchaser-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.leakchaser</groupId>
      <artifactId>leakchaser-heap-tracker</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.leakchaser</groupId>
      <artifactId>leakchaser-instrumentation</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
