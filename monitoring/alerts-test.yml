# Run with: promtool test rules alerts-test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: an urgent finding fires at its only scrape, and for an hour after the JVM's death
    interval: 1m
    input_series:
      - series: 'leakchaser_finding_bytes{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list"}'
        values: _ _ 1048576 stale
      - series: 'leakchaser_finding_severity{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list", severity="urgent"}'
        values: _ _ 1 stale
      - series: 'leakchaser_finding_pool{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list", pool="direct"}'
        values: _ _ 1 stale
    alert_rule_test:
      - eval_time: 2m
        alertname: MemoryLeakUrgent
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, id: "1", kind: leak, class: a.Item, holder: a.B.list, pool: direct}
            exp_annotations:
              summary: a.Item in a.B.list exhausts the direct pool of shop within an hour
              description: Finding 1 is in the JVM's standard error and in its report folder; after a restart, under earlier/ there.
    promql_expr_test:
      - eval_time: 1m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: []
      - eval_time: 55m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: [{labels: '{alertname="MemoryLeakUrgent"}', value: 1}]
      - eval_time: 65m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: []

  - name: a steady finding waits for a quarter of an hour, and is summed with one that has no severity
    interval: 1m
    input_series:
      - series: 'leakchaser_finding_bytes{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list"}'
        values: 1048576+0x90
      - series: 'leakchaser_finding_severity{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list", severity="steady"}'
        values: 1+0x90
      - series: 'leakchaser_finding_pool{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list", pool="heap"}'
        values: 1+0x90
      - series: 'leakchaser_finding_bytes{job="shop", instance="two", id="1", kind="leak", class="a.Item", holder="a.B.list"}'
        values: 1048576+0x90
    alert_rule_test:
      - eval_time: 16m
        alertname: MemoryLeak
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, id: "1", kind: leak, class: a.Item, holder: a.B.list}
            exp_annotations:
              summary: "a.Item is kept by a.B.list in shop: 2MiB"
              description: For the path and the stack, run 'java -jar leakchaser-agent.jar check PID' on one of the JVMs.
    promql_expr_test:
      - eval_time: 14m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: []

  - name: a slow finding waits for an hour
    interval: 1m
    input_series:
      - series: 'leakchaser_finding_bytes{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list"}'
        values: 1048576+0x90
      - series: 'leakchaser_finding_severity{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list", severity="slow"}'
        values: 1+0x90
      - series: 'leakchaser_finding_pool{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list", pool="heap"}'
        values: 1+0x90
    promql_expr_test:
      - eval_time: 59m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: []
      - eval_time: 61m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: [{labels: '{alertname="MemoryLeakSlow"}', value: 1}]

  - name: one bug is one alert, by the worst of its JVMs
    interval: 1m
    input_series:
      - series: 'leakchaser_finding_bytes{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list"}'
        values: 1048576+0x180
      - series: 'leakchaser_finding_severity{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list", severity="slow"}'
        values: 1+0x180
      - series: 'leakchaser_finding_pool{job="shop", instance="one", id="1", kind="leak", class="a.Item", holder="a.B.list", pool="heap"}'
        values: 1+0x180
      - series: 'leakchaser_finding_bytes{job="shop", instance="two", id="1", kind="leak", class="a.Item", holder="a.B.list"}'
        values: 1048576+0x180
      - series: 'leakchaser_finding_severity{job="shop", instance="two", id="1", kind="leak", class="a.Item", holder="a.B.list", severity="steady"}'
        values: 1+0x180
      - series: 'leakchaser_finding_pool{job="shop", instance="two", id="1", kind="leak", class="a.Item", holder="a.B.list", pool="heap"}'
        values: 1+0x180
      - series: 'leakchaser_finding_bytes{job="shop", instance="three", id="1", kind="leak", class="a.Item", holder="a.B.list"}'
        values: 1048576+0x10 stale
      - series: 'leakchaser_finding_severity{job="shop", instance="three", id="1", kind="leak", class="a.Item", holder="a.B.list", severity="urgent"}'
        values: 1+0x10 stale
      - series: 'leakchaser_finding_pool{job="shop", instance="three", id="1", kind="leak", class="a.Item", holder="a.B.list", pool="heap"}'
        values: 1+0x10 stale
    promql_expr_test:
      - eval_time: 30m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: [{labels: '{alertname="MemoryLeakUrgent"}', value: 1}]
      - eval_time: 170m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: [{labels: '{alertname="MemoryLeak"}', value: 1}]
