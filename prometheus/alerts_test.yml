# Run with: promtool test rules prometheus/alerts_test.yml
#
# Series have one sample a minute. Each test lists every alert that fires, so a run that is not
# listed is shown to stay quiet.
rule_files:
  - alerts.yml

evaluation_interval: 1m

tests:
  - name: a run stalls only when it is running and has no outcomes, calls or batches
    interval: 1m
    input_series:
      - {series: 'geoeval_run_state{run="stuck",state="running",instance="a"}', values: 1x20}
      - {series: 'geoeval_run_state{run="stuck",state="running",instance="b"}', values: 1x20}
      - {series: 'geoeval_outcomes_total{run="stuck",model="m"}', values: 0+10x5 50x14}
      - {series: 'geoeval_calls_total{run="stuck",model="m"}', values: 0+10x5 50x14}
      - {series: 'geoeval_run_state{run="look-ups",state="running"}', values: 1x20}
      - {series: 'geoeval_outcomes_total{run="look-ups",model="m"}', values: 0x20}
      - {series: 'geoeval_calls_total{run="look-ups",model="m"}', values: 50x20}
      - {series: 'geoeval_calls_total{run="look-ups",model="r (recaller)"}', values: 0+1x20}
      - {series: 'geoeval_run_state{run="offline",state="running"}', values: 1x20}
      - {series: 'geoeval_outcomes_total{run="offline",model="m"}', values: 0+10x20}
      - {series: 'geoeval_calls_total{run="offline",model="m"}', values: 0x20}
      - {series: 'geoeval_run_state{run="done",state="running"}', values: 0x20}
      - {series: 'geoeval_calls_total{run="done",model="m"}', values: 50x20}
      - {series: 'geoeval_run_state{run="batched",state="running"}', values: 1x20}
      - {series: 'geoeval_batched_jobs{run="batched",model="m"}', values: 100x20}
      - {series: 'geoeval_batched_jobs{run="stuck",model="m"}', values: 0x20}
      - {series: 'geoeval_run_state{run="resumed",state="running"}', values: 0x14 1x5}
      - {series: 'geoeval_calls_total{run="resumed",model="m"}', values: 50x20}
    alert_rule_test:
      - {alertname: GeoevalRunStalled, eval_time: 12m, exp_alerts: []}
      - alertname: GeoevalRunStalled
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical, run: stuck}
            exp_annotations:
              summary: Run stuck is making no progress.
              description: Run `geoeval doctor`, and read the logs of the aggregator and the workers.

  - name: no workers matters only while a run is running
    interval: 1m
    input_series:
      - {series: geoeval_workers, values: 2x4 0x15}
      - {series: 'geoeval_run_state{run="r",state="running"}', values: 1x9 0x10}
      - {series: 'geoeval_run_state{run="r",state="finished"}', values: 0x9 1x10}
    alert_rule_test:
      - {alertname: GeoevalNoWorkers, eval_time: 4m, exp_alerts: []}
      - {alertname: GeoevalNoWorkers, eval_time: 5m, exp_alerts: []}
      - alertname: GeoevalNoWorkers
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: A run is running, and the fleet has no workers.
              description: Start `geoeval worker` with the aggregator's GEOEVAL_REDIS_URL.
      - {alertname: GeoevalNoWorkers, eval_time: 15m, exp_alerts: []}

  - name: a paused endpoint fires, also while it is tried again, until its run is cancelled
    interval: 1m
    input_series:
      - {series: 'geoeval_endpoint_paused{run="r",model="bad"}', values: 0x2 1x5 0 1x10}
      - {series: 'geoeval_endpoint_paused{run="r",model="good"}', values: 0x20}
      - {series: 'geoeval_run_state{run="r",state="running"}', values: 1x6 0x13}
      - {series: 'geoeval_run_state{run="r",state="paused"}', values: 0x6 1x4 0x8}
      - {series: 'geoeval_run_state{run="r",state="cancelled"}', values: 0x11 1x8}
    alert_rule_test:
      - {alertname: GeoevalEndpointPaused, eval_time: 2m, exp_alerts: []}
      - alertname: GeoevalEndpointPaused
        eval_time: 5m
        exp_alerts: &paused
          - exp_labels: {severity: warning, run: r, model: bad}
            exp_annotations:
              summary: bad is paused in run r.
              description: "`geoeval status r` says why. Fix that, then `geoeval resume r`."
      - {alertname: GeoevalEndpointPaused, eval_time: 10m, exp_alerts: *paused}
      - {alertname: GeoevalEndpointPaused, eval_time: 15m, exp_alerts: []}

  - name: errors fire when they are both many and a large share
    interval: 1m
    input_series:
      - {series: 'geoeval_calls_total{run="r",model="bad"}', values: 0+100x20}
      - {series: 'geoeval_call_errors_total{run="r",model="bad"}', values: 0+20x10 200x9}
      - {series: 'geoeval_calls_total{run="r",model="small share"}', values: 0+100x20}
      - {series: 'geoeval_call_errors_total{run="r",model="small share"}', values: 0+8x20}
      - {series: 'geoeval_calls_total{run="r",model="few"}', values: 0+1x20}
      - {series: 'geoeval_call_errors_total{run="r",model="few"}', values: 0x6 1 2x12}
      - {series: 'geoeval_calls_total{run="r",model="idle"}', values: 100x20}
      - {series: 'geoeval_call_errors_total{run="r",model="idle"}', values: 90x20}
    alert_rule_test:
      - alertname: GeoevalManyErrors
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, run: r, model: bad}
            exp_annotations:
              summary: Over 10% of calls to bad fail in run r.
              description: >-
                Read the workers' logs, and check the provider. Once it is well,
                `geoeval retry r` sends the failed jobs again.
      - {alertname: GeoevalManyErrors, eval_time: 18m, exp_alerts: []}

  - name: the budget counts every model and what was possibly spent, until the run ends
    interval: 1m
    input_series:
      - {series: 'geoeval_budget_usd{run="r"}', values: 10x10}
      - {series: 'geoeval_cost_usd_total{run="r",model="m"}', values: 5x10}
      - {series: 'geoeval_possibly_spent_usd{run="r",model="m"}', values: 0x2 1x7}
      - {series: 'geoeval_cost_usd_total{run="r",model="n"}', values: 3.5x10}
      - {series: 'geoeval_possibly_spent_usd{run="r",model="n"}', values: 0x10}
      - {series: 'geoeval_run_state{run="r",state="finished"}', values: 0x6 1x3}
      - {series: 'geoeval_budget_usd{run="unlimited"}', values: Inf Inf Inf Inf Inf Inf}
      - {series: 'geoeval_cost_usd_total{run="unlimited",model="m"}', values: 500x10}
      - {series: 'geoeval_possibly_spent_usd{run="unlimited",model="m"}', values: 0x10}
      - {series: 'geoeval_budget_usd{run="cancelled"}', values: 10x10}
      - {series: 'geoeval_cost_usd_total{run="cancelled",model="m"}', values: 10x10}
      - {series: 'geoeval_possibly_spent_usd{run="cancelled",model="m"}', values: 0x10}
      - {series: 'geoeval_run_state{run="cancelled",state="cancelled"}', values: 1x10}
      - {series: 'geoeval_budget_usd{run="standby",instance="a"}', values: 10x10}
      - {series: 'geoeval_budget_usd{run="standby",instance="b"}', values: 10x10}
      - {series: 'geoeval_cost_usd_total{run="standby",model="m",instance="a"}', values: 6x10}
      - {series: 'geoeval_cost_usd_total{run="standby",model="m",instance="b"}', values: 6x10}
      - {series: 'geoeval_possibly_spent_usd{run="standby",model="m",instance="a"}', values: 0x10}
      - {series: 'geoeval_possibly_spent_usd{run="standby",model="m",instance="b"}', values: 0x10}
    alert_rule_test:
      - {alertname: GeoevalBudgetNearlySpent, eval_time: 2m, exp_alerts: []}
      - alertname: GeoevalBudgetNearlySpent
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, run: r}
            exp_annotations:
              summary: Run r has used 95% of its budget.
              description: >-
                To go further, raise budget_usd in the run file and submit it again. To end the
                run, `geoeval cancel r`.
      - {alertname: GeoevalBudgetNearlySpent, eval_time: 9m, exp_alerts: []}

  - name: the aggregator is down only when its standby is too
    interval: 1m
    input_series:
      - {series: 'up{job="geoeval",instance="a"}', values: 1x2 0x7}
      - {series: 'up{job="geoeval",instance="b"}', values: 1x6 0x3}
    alert_rule_test:
      - {alertname: GeoevalAggregatorDown, eval_time: 6m, exp_alerts: []}
      - alertname: GeoevalAggregatorDown
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No aggregator answers.
              description: Read its log, and start `geoeval aggregator` again. Answers wait in Redis.

  - name: a service that stays down is named, and a short outage is not
    interval: 1m
    input_series:
      - {series: 'geoeval_service_up{service="database"}', values: 1x4 0x5}
      - {series: 'geoeval_service_up{service="redis"}', values: 1 1 0 1x7}
    alert_rule_test:
      - {alertname: GeoevalServiceDown, eval_time: 2m, exp_alerts: []}
      - alertname: GeoevalServiceDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, service: database}
            exp_annotations:
              summary: An aggregator cannot reach its database service.
              description: Run `geoeval doctor` beside it, and check that service's log and free disk.
