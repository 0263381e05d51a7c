# For promtool. Each alert stays quiet through a short or harmless spell, and fires when the fault lasts.
rule_files: [../helm/brethren/files/alerts.yaml]
tests:
  - name: BrethrenCoordinatorDown
    interval: 1m
    input_series:
      - {series: 'brethren_threads{job="chess",pod="first"}', values: 8+0x5 stale}
      - {series: 'brethren_threads{job="chess",pod="second"}', values: _x7 8+0x10 stale}
    alert_rule_test:
      - {alertname: BrethrenCoordinatorDown, eval_time: 15m}
      - alertname: BrethrenCoordinatorDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: {job: chess, severity: critical}
            exp_annotations: {summary: "The coordinator of chess has stopped answering."}
  - name: BrethrenBrokerUnreachable
    interval: 1m
    input_series:
      - {series: 'brethren_broker_connected{instance="a"}', values: 1 0 1 1 0+0x5}
    alert_rule_test:
      - {alertname: BrethrenBrokerUnreachable, eval_time: 2m}
      - alertname: BrethrenBrokerUnreachable
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: a, severity: critical}
            exp_annotations: {summary: "a is not connected to the NATS broker. Its log names the cause."}
  - name: BrethrenNoWorkers
    interval: 1m
    input_series:
      - {series: 'brethren_threads{job="chess"}', values: 0+0x40}
      - {series: 'brethren_searches{job="chess"}', values: 0+0x20 1+0x20}
    alert_rule_test:
      - {alertname: BrethrenNoWorkers, eval_time: 25m}
      - alertname: BrethrenNoWorkers
        eval_time: 35m
        exp_alerts:
          - exp_labels: {job: chess, severity: critical}
            exp_annotations: {summary: "Searches on chess wait, and no worker can take them."}
  - name: BrethrenWorkersUnusable
    interval: 1m
    input_series:
      - {series: 'brethren_workers{job="chess",state="waiting"}', values: 2+0x40}
      - {series: 'brethren_workers{job="chess",state="idle"}', values: 3+0x40}
    alert_rule_test:
      - {alertname: BrethrenWorkersUnusable, eval_time: 20m}
      - alertname: BrethrenWorkersUnusable
        eval_time: 35m
        exp_alerts:
          - exp_labels: {job: chess, state: waiting, severity: warning}
            exp_annotations: {summary: "2 workers of chess run another version or evaluator. An upgrade may be stuck."}
  - name: BrethrenWorkersKeepFailing
    interval: 1m
    input_series:
      - {series: 'brethren_jobs_reissued_total{job="chess"}', values: 0 5+0x40 6+1x40}
    alert_rule_test:
      - {alertname: BrethrenWorkersKeepFailing, eval_time: 35m}
      - alertname: BrethrenWorkersKeepFailing
        eval_time: 80m
        exp_alerts:
          - exp_labels: {job: chess, severity: warning}
            exp_annotations: {summary: "chess keeps losing workers in the middle of their jobs."}
  - name: BrethrenSlowRoundTrips
    interval: 1m
    input_series:
      - {series: 'brethren_round_trip_seconds_bucket{job="chess",le="0.025"}', values: 0+60x20 1200+0x40}
      - {series: 'brethren_round_trip_seconds_bucket{job="chess",le="0.1"}', values: 0+60x61}
      - {series: 'brethren_round_trip_seconds_bucket{job="chess",le="+Inf"}', values: 0+60x61}
    alert_rule_test:
      - {alertname: BrethrenSlowRoundTrips, eval_time: 20m}
      - alertname: BrethrenSlowRoundTrips
        eval_time: 50m
        exp_alerts:
          - exp_labels: {job: chess, severity: warning}
            exp_annotations: {summary: "Most round trips of chess take over 25 ms. Check the network and CPU throttling."}
  - name: BrethrenGamesStartSlowly
    interval: 1m
    input_series:
      - {series: 'brethren_first_line_seconds_bucket{job="chess",priority="game",le="0.25"}', values: 0+60x20 1200+0x40}
      - {series: 'brethren_first_line_seconds_bucket{job="chess",priority="game",le="1"}', values: 0+60x61}
      - {series: 'brethren_first_line_seconds_bucket{job="chess",priority="game",le="+Inf"}', values: 0+60x61}
    alert_rule_test:
      - {alertname: BrethrenGamesStartSlowly, eval_time: 20m}
      - alertname: BrethrenGamesStartSlowly
        eval_time: 50m
        exp_alerts:
          - exp_labels: {job: chess, priority: game, severity: warning}
            exp_annotations: {summary: "Moves of games on chess wait over 250 ms for their first line."}
