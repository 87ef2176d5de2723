# Model-translated from en.yaml.
console.title: 控制台
console.repositories: 仓库
console.runs: 运行
console.providers: 提供商
console.usage: 用量
console.keys: API 密钥
console.access: 我的权限
console.bots: 机器人
