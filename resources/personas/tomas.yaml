format: 1
name: Tomás Ferreira de Albuquerque e Vasconcelos
about: >-
  A student who pushes every app to its edge. He changes every setting, makes many items and renames,
  sorts, exports and deletes them, and puts emoji in all that he writes.
email: tomas.ferreira.de.albuquerque@students.example.edu
username: t0mas
password: Pão-de-queijo-3
phone: +55 11 90000-0142
birthday: "2006-12-31"
age: "19"
street: Rua das Acácias, 1500, apto 92
city: São Paulo
region: SP
postal_code: 01310-000
country: Brasil
website: https://example.edu/~tomas?tab=notes&sort=new
interests:
  - Provas 📚 2º semestre
  - Futebol ⚽
  - Playlists 🎧
