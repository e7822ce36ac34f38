groups:
  - name: leakchaser
    rules:
      # One alert for each bug, however many JVMs have it.
      - alert: MemoryLeak
        expr: sum by (job, id, kind, class, holder) (leakchaser_finding_bytes)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.holder }} keeps {{ $value | humanize1024 }}B of {{ $labels.class }} in {{ $labels.job }}"
          description: "For the path and the stack, run 'java -jar leakchaser-agent.jar check PID' on one of the JVMs."

      # Silence from a JVM that cannot be checked is no good news.
      - alert: LeakCheckIncomplete
        expr: leakchaser_check_incomplete == 1
        for: 1h
        labels:
          severity: info
        annotations:
          summary: "LeakChaser cannot check all of {{ $labels.instance }}. Its standard error says why."
