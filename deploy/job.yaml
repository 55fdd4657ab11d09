# 8,000 robots in four pods. Each takes its shard from its completion index, and prints its
# report as one line of its log. See docs/fleets.md.
apiVersion: batch/v1
kind: Job
metadata:
  name: isaac-fleet
spec:
  completionMode: Indexed
  completions: 4        # the N of --shard I/N
  parallelism: 4        # all at once, or it is not one fleet
  backoffLimitPerIndex: 0   # a failed shard is a result: do not repeat it, or stop the others
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: robots
          image: isaac-sim   # as built from the Containerfile, and pushed to your registry
          args:
            - --body=isaac.yaml
            - --count=8000   # the whole fleet
            - --shard=$(SHARD)/4
            - --seed=1
            - --mqtt=tcp://broker:1883
            - --ramp=500/s
            - --duration=5m
            - --threshold=acknowledged == robots
            - --report=-
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
          resources:
            # No CPU limit: a throttled pod falls behind, and its run is void.
            requests: {cpu: "1500m", memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
