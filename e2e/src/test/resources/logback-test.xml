<configuration>
  <!-- The harness prints the end of this file when a test fails. -->
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>target/e2e/in-process.log</file>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level [%thread] %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.trimtab" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="file"/>
  </root>
</configuration>
