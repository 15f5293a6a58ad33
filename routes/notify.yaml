# For a job with notify.to: tells what has happened since the last message that got through. Only the timer's own thread
# waits for the receiver.
- route:
    id: notify-timer
    from:
      uri: timer:notify?period={{notify.interval}}&delay={{notify.interval}}
      steps:
        - to: direct:notify

- route:
    id: notify
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:notify
      steps:
        - doTry:
            steps:
              - process:
                  ref: draftNotice
              - filter:
                  ref: hasNotice
                  steps:
                    - choice:
                        when:
                          - ref: hasWebhook
                            steps:
                              - process:
                                  ref: postNotice
                        otherwise:
                          steps:
                            - toD: ${exchangeProperty.receiver}
                    - process:
                        ref: noticeSent
              - doCatch:
                  exception:
                    - java.lang.Exception
                  steps:
                    - process:
                        ref: noticeFailed
              - doFinally:
                  steps:
                    - process:
                        ref: endNotice
