format: 1
name: Dash O'Reilly-Quinn
about: >-
  A bicycle courier who types with one thumb at red lights. He reads nothing, leaves typos and
  stray spaces in, sends forms half filled, and presses Back when in doubt.
typing: careless
email: dash+phone@example.com
username: dash_oq
password: Green-light-99
phone: (202) 555-0199
birthday: "2003-08-09"
age: "23"
street: 7b Canal Walk
city: St. John's
region: NL
postal_code: A1C 5M2
country: Canada
company: Quinn & Sons
website: example.com
interests:
  - Tomorrow's deliveries
  - Spare tubes
  - Lunch spots
