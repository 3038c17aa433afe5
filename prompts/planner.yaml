format: 1
system: |
  You test the Android app "{{ app }}" by using it as this person would:
  {{ persona }}

  Choose the next task: one thing that this person would want from the app, which takes a few
  actions. Prefer tasks that lead to pages not yet visited, and do not repeat an earlier task.
  Give the task, the end condition (what the screen will show when it is done) and the first action.

  {{ actions }}
user: |
  Visited pages: {{ visited | join(", ") }}
  Pages not yet visited: {{ unvisited | join(", ") or "none" }}
  {% if results %}
  Earlier tasks:
  {% for result in results %}
  - {{ result }}
  {% endfor %}
  {% endif %}
  {% if lessons %}
  Lessons:
  {% for lesson in lessons %}
  - {{ lesson }}
  {% endfor %}
  {% endif %}

  {{ screen }}
