<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>rekal</groupId>
    <artifactId>rekal-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>rekal-agents</artifactId>
  <description>What each coding agent writes and needs: one package for each, and the formats of imports.</description>

  <dependencies>
    <dependency>
      <groupId>rekal</groupId>
      <artifactId>rekal-capture</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>rekal</groupId>
      <artifactId>rekal-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
