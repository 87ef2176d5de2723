# Model-translated from en.yaml.
console.title: Konsole
console.repositories: Repositorys
console.runs: Läufe
console.providers: Anbieter
console.usage: Verbrauch
console.keys: API-Schlüssel
console.access: Ihre Rechte
console.bots: Bots
