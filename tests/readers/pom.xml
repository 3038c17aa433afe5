<?xml version="1.0" encoding="UTF-8"?>
<!-- Maestro's own parser, against which the tests check exported flows. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>droidagent</groupId>
  <artifactId>readers</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>dev.mobile</groupId>
      <artifactId>maestro-orchestra</artifactId>
      <version>2.10.0</version>
      <!-- Reading a flow needs no script engine, browser or device. -->
      <exclusions>
        <exclusion><groupId>org.graalvm.js</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.seleniumhq.selenium</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>io.grpc</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>io.ktor</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
