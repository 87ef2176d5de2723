# Model-translated from en.yaml.
console.title: Console
console.repositories: Dépôts
console.runs: Exécutions
console.providers: Fournisseurs
console.usage: Consommation
console.keys: Clés d’API
console.access: Vos droits
console.bots: Bots
