<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>rekal</groupId>
    <artifactId>rekal-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rekal-dist</artifactId>
  <description>Builds the self-contained program, and tests it as it is installed.</description>

  <properties>
    <rekal.archive>true</rekal.archive>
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
              <excludeGroupIds>net.java.dev.jna,org.apache.commons,commons-io,com.google.errorprone</excludeGroupIds>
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
        <version>3.5.6</version>
        <configuration>
          <!-- The tests with real agents run only with -Pagents. -->
          <excludes>
            <exclude>rekal/dist/agents/**</exclude>
          </excludes>
          <environmentVariables>
            <LC_ALL>C.UTF-8</LC_ALL>
          </environmentVariables>
          <systemPropertyVariables>
            <rekal.root>${rekal.root}</rekal.root>
            <rekal.shared>${rekal.shared}</rekal.shared>
            <rekal.version>${project.version}</rekal.version>
            <rekal.localRepository>${settings.localRepository}</rekal.localRepository>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>agents</id>
      <properties>
        <rekal.archive>false</rekal.archive>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <excludes combine.self="override"/>
              <includes>
                <include>rekal/dist/agents/*IT.java</include>
              </includes>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
