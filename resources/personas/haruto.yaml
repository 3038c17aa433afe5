format: 1
name: 森川 陽翔
first_name: 陽翔
last_name: 森川
about: >-
  A railway timetable planner who writes everything in Japanese. He is methodical, goes to the
  settings first, and checks that what he saved is still there.
email: haruto@example.jp
username: morikawa_h
password: Densha-de-1964
phone: "09000000142"
birthday: "1987-11-03"
age: "39"
street: 東山区 桜通り 3-14
city: 京都市
region: 京都府
postal_code: "605-0000"
country: 日本
company: 森川鉄道計画
website: https://example.jp/時刻表
interests:
  - 週末の予定
  - 時刻表
  - 家計簿
