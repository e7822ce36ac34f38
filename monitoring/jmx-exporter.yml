# Rules for Prometheus's JMX exporter. The agent needs jmx=on.
# If you have a configuration already, put these rules before your own.
includeObjectNames: ["io.leakchaser:*"]
rules:
  - pattern: 'io.leakchaser<type=Finding, id=(\w+), kind=([\w-]+), class="(.*)", holder="(.*)"><>Bytes:'
    name: leakchaser_finding_bytes
    help: The memory that a finding retains in its pool.
    type: GAUGE
    labels: {id: "$1", kind: "$2", class: "$3", holder: "$4"}
  - pattern: 'io.leakchaser<type=Finding, id=(\w+), kind=([\w-]+), class="(.*)", holder="(.*)"><>Count:'
    name: leakchaser_finding_objects
    help: The objects of a finding, or its blocks, threads or descriptors.
    type: GAUGE
    labels: {id: "$1", kind: "$2", class: "$3", holder: "$4"}
  - pattern: 'io.leakchaser<type=Finding, id=(\w+), kind=([\w-]+), class="(.*)", holder="(.*)"><>BytesPerHour:'
    name: leakchaser_finding_bytes_per_hour
    help: How fast a finding grows.
    type: GAUGE
    labels: {id: "$1", kind: "$2", class: "$3", holder: "$4"}
  - pattern: 'io.leakchaser<type=Finding, id=(\w+), kind=([\w-]+), class="(.*)", holder="(.*)"><>SecondsUntilFull:'
    name: leakchaser_finding_seconds_until_full
    help: When a finding's pool would be full if it kept its pace.
    type: GAUGE
    labels: {id: "$1", kind: "$2", class: "$3", holder: "$4"}
  - pattern: 'io.leakchaser<type=Finding, id=(\w+), kind=([\w-]+), class="(.*)", holder="(.*)"><>Severity: (\w+)'
    name: leakchaser_finding_severity
    help: Always 1. The label says how soon a finding fills its pool.
    type: GAUGE
    value: 1
    labels: {id: "$1", kind: "$2", class: "$3", holder: "$4", severity: "$5"}
  - pattern: 'io.leakchaser<type=Finding, id=(\w+), kind=([\w-]+), class="(.*)", holder="(.*)"><>Pool: (\w+)'
    name: leakchaser_finding_pool
    help: Always 1. The label says which pool a finding fills.
    type: GAUGE
    value: 1
    labels: {id: "$1", kind: "$2", class: "$3", holder: "$4", pool: "$5"}
  - pattern: 'io.leakchaser<type=Agent><>Findings:'
    name: leakchaser_findings
    help: The findings of the last check.
    type: GAUGE
  - pattern: 'io.leakchaser<type=Agent><>Incomplete:'
    name: leakchaser_check_incomplete
    help: 1 if the last check could not see everything.
    type: GAUGE
  - pattern: 'io.leakchaser<type=Agent><>TrackedObjects:'
    name: leakchaser_tracked_objects
    help: The objects that the agent has a record of.
    type: GAUGE
  - pattern: 'io.leakchaser<type=Agent><>Transactions:'
    name: leakchaser_transactions_total
    help: The transactions that have ended.
    type: COUNTER
  - pattern: 'io.leakchaser<type=Agent><>Checks:'
    name: leakchaser_checks_total
    help: The checks that have run.
    type: COUNTER
  - pattern: 'io.leakchaser<type=Agent><>CheckSeconds:'
    name: leakchaser_check_seconds_total
    help: The time that checks have taken.
    type: COUNTER
  - pattern: 'io.leakchaser<type=Agent><>BackgroundCpuSeconds:'
    name: leakchaser_background_cpu_seconds_total
    help: The processor time of the agent's lasting threads.
    type: COUNTER
