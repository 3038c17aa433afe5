# Four pods explore one build, and share memory through Qdrant. The volume holds app.apk, the cache and the runs.
# The image is yours to build: droidagent and a JDK. Delete runs/ before the next night.
#
# When the Job is complete, merge wherever the volume is mounted:  droidagent report runs/* --out merged
apiVersion: batch/v1
kind: Job
metadata:
  name: droidagent
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 2
  activeDeadlineSeconds: 7200
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000}
      containers:
        - name: explore
          image: registry.example.com/droidagent:0.1.0
          workingDir: /data
          command: [sh, -c]
          # A pod that replaces an evicted one resumes its run. Exit 1 is a crash, which the merge reports.
          # The pod is the confinement, so the app has the pod's network and files.
          args:
            - |
              shard=`expr "$JOB_COMPLETION_INDEX" + 1`
              if [ -s "runs/$shard/events.jsonl" ]; then
                droidagent run --resume "runs/$shard"
              else
                droidagent run --apk app.apk --device jvm --unconfined --shard "$shard/4" --out "runs/$shard"
              fi || [ $? -eq 1 ]
          env:
            - {name: DROIDAGENT_CACHE_DIR, value: /data/cache}
            - {name: DROIDAGENT_MAX_TIME, value: 30m}
            - {name: DROIDAGENT_MEMORY, value: "http://qdrant:6334"}
          resources:
            requests: {cpu: "2", memory: 2500Mi}
            limits: {memory: 3Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: droidagent}
