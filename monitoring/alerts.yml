groups:
  - name: leakchaser
    rules:
      # One alert for each bug, however many JVMs have it, and by the worst of them.
      # This one looks back an hour, as the JVM may have died since its last scrape.
      - alert: MemoryLeakUrgent
        expr: |
          max by (job, id, kind, class, holder, pool) (
            max_over_time(leakchaser_finding_pool[1h])
              and on (job, instance, id) max_over_time(leakchaser_finding_severity{severity="urgent"}[1h])
          )
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.class }}{{ with $labels.holder }} in {{ . }}{{ end }} exhausts the {{ $labels.pool }} pool of {{ $labels.job }} within an hour"
          description: "Finding {{ $labels.id }} is in the JVM's standard error and in its report folder; after a restart, under earlier/ there."

      - alert: MemoryLeak
        expr: |
          sum by (job, id, kind, class, holder) (
            leakchaser_finding_bytes unless on (job, instance, id) leakchaser_finding_severity{severity="slow"}
          ) unless on (job, id) max_over_time(leakchaser_finding_severity{severity="urgent"}[1h])
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.class }} is kept{{ with $labels.holder }} by {{ . }}{{ end }} in {{ $labels.job }}{{ if gt $value 0.0 }}: {{ $value | humanize1024 }}B{{ end }}"
          description: "For the path and the stack, run 'java -jar leakchaser-agent.jar check PID' on one of the JVMs."

      - alert: MemoryLeakSlow
        expr: |
          max by (job, id, kind, class, holder) (leakchaser_finding_severity{severity="slow"})
            unless on (job, id) leakchaser_finding_severity{severity="steady"}
            unless on (job, id) max_over_time(leakchaser_finding_severity{severity="urgent"}[1h])
        for: 1h
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.class }} is kept{{ with $labels.holder }} by {{ . }}{{ end }} in {{ $labels.job }}, with over 30 days to go"
          description: "For the path and the stack, run 'java -jar leakchaser-agent.jar check PID' on one of the JVMs."

      # Silence from a JVM that cannot be checked is no good news.
      - alert: LeakCheckIncomplete
        expr: leakchaser_check_incomplete == 1
        for: 1h
        labels:
          severity: info
        annotations:
          summary: "LeakChaser cannot check all of {{ $labels.instance }}. Its standard error says why."
