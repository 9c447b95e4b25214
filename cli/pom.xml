<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.trimtab</groupId>
    <artifactId>trimtab</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cli</artifactId>
  <description>The trimtab command.</description>

  <properties>
    <start-class>io.trimtab.cli.Trimtab</start-class>
    <package.format>tar.gz</package.format>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.trimtab</groupId>
      <artifactId>watcher-service</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trimtab</groupId>
      <artifactId>health-service</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trimtab</groupId>
      <artifactId>updater-service</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trimtab</groupId>
      <artifactId>labeller-service</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trimtab</groupId>
      <artifactId>topology-service</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trimtab</groupId>
      <artifactId>actuator-service</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trimtab</groupId>
      <artifactId>console-service</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trimtab</groupId>
      <artifactId>node-agent</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trimtab</groupId>
      <artifactId>local-cluster</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trimtab</groupId>
      <artifactId>test-support</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/assembly/package.xml</descriptor>
              </descriptors>
              <formats>
                <format>${package.format}</format>
              </formats>
              <finalName>trimtab-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- ./trimtab runs the same package, unpacked. -->
      <id>launcher</id>
      <activation>
        <property>
          <name>launcher</name>
        </property>
      </activation>
      <properties>
        <package.format>dir</package.format>
      </properties>
    </profile>
  </profiles>
</project>
