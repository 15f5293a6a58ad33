# A table's compartment. Bulkhead makes a route from this template when a table starts, and retires it when the table
# has ended. An exchange is a unit of work: a small table whole, one chunk of a large one, or a slice of changes.
- routeTemplate:
    id: table
    parameters:
      - name: number
    route:
      # Transient faults are delivered again. The pause holds no thread, and the scheduler lends a worker afterwards.
      errorHandler:
        deadLetterChannel:
          deadLetterUri: direct:unit-failed
          retryWhileRef: isTransient
          executorServiceRef: redeliveries
          redeliveryPolicy:
            asyncDelayedRedelivery: true
            redeliveryDelay: 100
            useExponentialBackOff: true
            maximumRedeliveryDelay: 1000
      from:
        uri: direct:table-{{number}}
        steps:
          # The quarantine. One fault of the table's own opens it, and its other units are then turned away.
          # A streaming job half opens it from time to time, and a unit that then succeeds has healed the table.
          - circuitBreaker:
              inheritErrorHandler: true
              steps:
                - process:
                    ref: perform
          - to: direct:unit-done

- route:
    id: unit-done
    errorHandler:
      deadLetterChannel:
        deadLetterUri: direct:job-failed
    from:
      uri: direct:unit-done
      steps:
        - process:
            ref: advance
        - filter:
            ref: isFinal
            steps:
              - to: micrometer:counter:bulkhead.units
              - to: micrometer:counter:bulkhead.rows.committed?increment=${exchangeProperty.rows}

- route:
    id: unit-failed
    errorHandler:
      deadLetterChannel:
        deadLetterUri: direct:job-failed
    from:
      uri: direct:unit-failed
      steps:
        - choice:
            when:
              - ref: isTablesFault
                steps:
                  - process:
                      ref: quarantine
                  - to: micrometer:counter:bulkhead.tables.quarantined?increment=${header.tables}
              - ref: isTurnedAway
                steps:
                  - to: micrometer:counter:bulkhead.units.rejected
            otherwise:
              steps:
                - to: direct:job-failed
