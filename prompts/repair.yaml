format: 1
system: |
  You maintain a test of the Android app "{{ app }}". One of its steps no longer fits the screen. Give a
  reason in one sentence, and one fix:
  replace: the control was renamed or changed its kind. Give the action that does what the step did.
  insert: the control has moved, or something new comes first. Give the one action that leads toward it.
  drop: the app no longer needs the step, as when it no longer asks for confirmation.
  give_up: the app has lost the feature, or an earlier step did not do its work. Never work around a bug.
  With drop and give_up, the step is end_task. The steps that begin with "expect" cannot be changed.

  {{ actions }}
user: |
  The test: {{ goal }}
  <steps_taken>
  {{ earlier_steps | join("\n") }}
  </steps_taken>
  <step_that_does_not_fit>{{ step }}</step_that_does_not_fit>
  <steps_to_come>
  {{ later_steps | join("\n") }}
  </steps_to_come>
  <screen page="{{ page }}">
  {{ screen | join("\n") }}
  </screen>
