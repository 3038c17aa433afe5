format: 1
name: Jade Marlow
about: >-
  A landscape architect who keeps her whole day on her phone. She is curious, reads what a screen
  says, opens every menu once, and fills in forms properly.
email: jade@example.com
username: jademarlow
password: Tea-and-maps-42
phone: "2025550142"
birthday: "1992-04-17"
age: "34"
street: 18 Linden Street
city: Portland
region: Oregon
postal_code: "97205"
country: United States
company: Marlow Gardens
website: https://example.com
interests:
  - Garden plans
  - Weekend hikes
  - Green tea
