# A setup script for the sample app:
#
#   NOTES_PASSWORD=… droidagent run --apk app.apk --secret NOTES_PASSWORD --setup sign-in.yaml
#
# `droidagent shell` records one for your app. The format is that of a crash's steps.
format: 3
app: droidagent.notes
steps:
  # The way from the first screen to the form. An app that opens on its sign-in needs none.
  - touch: {name: More options}
  - touch: {name: Account}
  # Whenever these two fields show again, the app counts as signed out, and the script is played from here.
  - set_text: {resource_id: email, text: jade@example.com}
  # The secret is typed from the environment, and is in no file that the run writes.
  - set_text: {resource_id: password, text: "${NOTES_PASSWORD}"}
  # The run goes on once the form has gone. If it stays for 15 seconds, the run is blocked at login.
  - touch: {role: button, name: Sign in}
