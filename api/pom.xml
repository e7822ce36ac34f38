<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.leakchaser</groupId>
    <artifactId>leakchaser-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>leakchaser-api</artifactId>
  <name>LeakChaser api</name>
  <description>What applications compile against. It does nothing without the agent.</description>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.leakchaser</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
