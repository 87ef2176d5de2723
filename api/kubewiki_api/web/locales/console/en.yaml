console.title: Console
console.repositories: Repositories
console.runs: Runs
console.providers: Providers
console.usage: Usage
console.keys: API keys
console.access: Your access
console.bots: Bots
