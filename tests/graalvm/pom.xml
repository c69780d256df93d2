<?xml version="1.0" encoding="UTF-8"?>
<!-- GraalVM for a stock JDK 25. Only .ci/graalvm reads this, to fetch the jars. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>seaglass</groupId>
  <artifactId>graalvm-check</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <!-- From 25.1 a stock JDK only interprets, and 25.0.0 is the last 25.0 with Ruby. -->
    <graalvm.version>25.0.0</graalvm.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.graalvm.compiler</groupId>
      <artifactId>compiler</artifactId>
      <version>${graalvm.version}</version>
    </dependency>
    <dependency>
      <groupId>org.graalvm.polyglot</groupId>
      <artifactId>js</artifactId>
      <version>${graalvm.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>org.graalvm.polyglot</groupId>
      <artifactId>python</artifactId>
      <version>${graalvm.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>org.graalvm.polyglot</groupId>
      <artifactId>ruby</artifactId>
      <version>${graalvm.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>org.graalvm.tools</groupId>
      <artifactId>profiler-tool</artifactId>
      <version>${graalvm.version}</version>
    </dependency>
  </dependencies>
</project>
