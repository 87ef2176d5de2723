# Model-translated from en.yaml.
console.title: コンソール
console.repositories: リポジトリ
console.runs: 実行
console.providers: プロバイダー
console.usage: 使用量
console.keys: API キー
console.access: あなたの権限
console.bots: ボット
