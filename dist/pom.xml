<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>rekal</groupId>
    <artifactId>rekal-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>rekal-dist</artifactId>
  <description>Builds the self-contained program, and tests it as it is installed.</description>

  <properties>
    <!-- The versions that the tests with real agents install: pinned or latest. -->
    <rekal.agents>pinned</rekal.agents>
  </properties>

  <dependencies>
    <dependency>
      <groupId>rekal</groupId>
      <artifactId>rekal-cli</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>rekal</groupId>
      <artifactId>rekal-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <!-- Only DJL's loader needs these, and the image holds the tokenizer's library unpacked. -->
              <excludeGroupIds>net.java.dev.jna,org.apache.commons,com.google.errorprone</excludeGroupIds>
              <excludeArtifactIds>api</excludeArtifactIds>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>image</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>sh</executable>
              <arguments>
                <argument>-c</argument>
                <argument>exec "$(sh ../scripts/find-jdk "$0")/bin/java" "$@"</argument>
                <argument>${java.home}</argument>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>-XX:+UseSerialGC</argument>
                <argument>-cp</argument>
                <argument>${project.build.outputDirectory}</argument>
                <argument>rekal.dist.ImageBuilder</argument>
                <argument>${project.basedir}/..</argument>
                <argument>${project.version}</argument>
                <argument>${rekal.archive}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <rekal.agents>${rekal.agents}</rekal.agents>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
