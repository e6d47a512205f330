# Test with: promtool test rules prometheus/alerts_test.yml
#
# A standby aggregator reports the same totals as the active one, so take `max` before any `sum`.
groups:
  - name: geoeval
    rules:
      # Calls count as progress, because slow look-ups end no job for a long time. The `for` gives
      # a run that was just resumed time to make its first call. A batch takes hours.
      - alert: GeoevalRunStalled
        expr: |
          max by (run) (geoeval_run_state{state="running"}) == 1
          unless on (run) increase(geoeval_outcomes_total[5m]) > 0
          unless on (run) increase(geoeval_calls_total[5m]) > 0
          unless on (run) geoeval_batched_jobs > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Run {{ $labels.run }} is making no progress.
          description: Run `geoeval doctor`, and read the logs of the aggregator and the workers.

      - alert: GeoevalNoWorkers
        expr: |
          max(geoeval_workers) == 0
          and on () geoeval_run_state{state="running"} == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: A run is running, and the fleet has no workers.
          description: Start `geoeval worker` with the aggregator's GEOEVAL_REDIS_URL.

      # A run whose only work is on paused endpoints is itself paused, and still needs attention.
      # The window bridges the moments in which a paused endpoint is tried again.
      - alert: GeoevalEndpointPaused
        expr: |
          max by (run, model) (max_over_time(geoeval_endpoint_paused[2m])) == 1
          and on (run) geoeval_run_state{state=~"running|paused"} == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.model }} is paused in run {{ $labels.run }}."
          description: >-
            `geoeval status {{ $labels.run }}` says why. Fix that, then
            `geoeval resume {{ $labels.run }}`.

      # Rate limits are not errors here. The floor keeps one failure in a few calls from firing.
      - alert: GeoevalManyErrors
        expr: |
          max by (run, model) (
            increase(geoeval_call_errors_total[5m]) / increase(geoeval_calls_total[5m])
          ) > 0.1
          and max by (run, model) (increase(geoeval_call_errors_total[5m])) >= 5
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: Over 10% of calls to {{ $labels.model }} fail in run {{ $labels.run }}.
          description: >-
            Read the workers' logs, and check the provider. Once it is well,
            `geoeval retry {{ $labels.run }}` sends the failed jobs again.

      # With no budget the divisor is +Inf, and the share 0.
      - alert: GeoevalBudgetNearlySpent
        expr: |
          sum by (run) (max by (run, model) (geoeval_cost_usd_total + geoeval_possibly_spent_usd))
            / max by (run) (geoeval_budget_usd) >= 0.9
          unless on (run) geoeval_run_state{state=~"finished|cancelled"} == 1
        labels:
          severity: warning
        annotations:
          summary: Run {{ $labels.run }} has used {{ $value | humanizePercentage }} of its budget.
          description: >-
            To go further, raise budget_usd in the run file and submit it again. To end the run,
            `geoeval cancel {{ $labels.run }}`.

      # One aggregator is enough: a standby takes over.
      - alert: GeoevalAggregatorDown
        expr: absent(up{job="geoeval"} == 1)
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: No aggregator answers.
          description: Read its log, and start `geoeval aggregator` again. Answers wait in Redis.

      - alert: GeoevalServiceDown
        expr: min by (service) (geoeval_service_up) == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: An aggregator cannot reach its {{ $labels.service }} service.
          description: Run `geoeval doctor` beside it, and check that service's log and free disk.
