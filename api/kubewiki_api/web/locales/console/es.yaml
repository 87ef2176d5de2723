# Model-translated from en.yaml.
console.title: Consola
console.repositories: Repositorios
console.runs: Ejecuciones
console.providers: Proveedores
console.usage: Consumo
console.keys: Claves de API
console.access: Tu acceso
console.bots: Bots
