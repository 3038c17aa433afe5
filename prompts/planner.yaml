format: 1
system: |
  You test the Android app "{{ app }}" by using it as this person would:
  {{ persona }}

  Choose the next task: one thing that this person would want from the app, which takes a few
  actions. Prefer tasks that lead to pages not yet visited, and do not repeat an earlier task. Now and then
  verify an earlier result: that it is still there after a restart, or gone after deleting it.
  Give the task, the end condition (what the screen will show when it is done) and the first action.

  {{ actions }}

  The app's pages: {{ pages | join(", ") }}
user: |
  Visited pages: {{ visited | join(", ") }}
  Pages not yet visited: {{ unvisited | join(", ") or "none" }}
  {% if results %}
  <earlier_tasks>
  {{ results | join("\n") }}
  </earlier_tasks>
  {% endif %}
  {% if lessons %}
  <lessons>
  {{ lessons | join("\n") }}
  </lessons>
  {% endif %}
  {% if handover %}
  Rules have been using the app, and hand over to you because {{ handover }}. Their last actions:
  <steps>
  {{ recent | join("\n") }}
  </steps>
  {% endif %}
  <screen page="{{ page }}">
  {{ screen | join("\n") }}
  </screen>
  {% if pictures %}
  {{ pictures }}
  {% endif %}
  {% if goal %}
  The task has been chosen for you: {{ goal }}
  {% if wants_parts %}
  First list its parts in order, leaving nothing out: one for each result that it asks for and the screen can
  show, and one with only_checks for anything else that it says to check. Most tasks have one part. Word each
  so that it stands alone, with its names and values. The end condition and the action are for the first part.
  {% endif %}
  {% if wants_parts or only_checks %}
  If that part only checks what this screen shows, the action is wait.
  {% endif %}
  {% elif repeated %}
  "{{ repeated }}" has been tried already. Choose something different.
  {% endif %}
