# For a job that serves HTTP: looks at what each worker is doing. The period is a prime, so that it keeps step with no other.
- route:
    id: sample
    errorHandler:
      deadLetterChannel:
        deadLetterUri: direct:job-failed
    from:
      uri: timer:sample?period=47&delay=47
      steps:
        - process:
            ref: sample
