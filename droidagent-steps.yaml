# Recorded with `droidagent shell`.
format: 1
app: "droidagent.client"
steps:
  - set_text: {role: textbox, name: "Address", text: "http://localhost:1/x"}
  - touch: {role: button, name: "FETCH"}
  - wait: 1s
  - set_text: {role: textbox, name: "Address", text: "https://api.example.test/latin"}
  - touch: {role: button, name: "FETCH"}
  - wait: 1s
