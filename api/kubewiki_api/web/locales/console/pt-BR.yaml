# Model-translated from en.yaml.
console.title: Console
console.repositories: Repositórios
console.runs: Execuções
console.providers: Provedores
console.usage: Consumo
console.keys: Chaves de API
console.access: Seu acesso
console.bots: Bots
