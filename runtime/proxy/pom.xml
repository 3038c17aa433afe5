<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>droidagent</groupId>
    <artifactId>runtime</artifactId>
    <version>1</version>
  </parent>
  <artifactId>proxy</artifactId>
  <description>Answers, records and breaks the app's HTTP requests.</description>

  <dependencies>
    <dependency>
      <groupId>droidagent</groupId>
      <artifactId>core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.core5</groupId>
      <artifactId>httpcore5</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
    </dependency>
  </dependencies>
</project>
