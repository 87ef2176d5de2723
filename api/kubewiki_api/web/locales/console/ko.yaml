# Model-translated from en.yaml.
console.title: 콘솔
console.repositories: 저장소
console.runs: 실행
console.providers: 제공자
console.usage: 사용량
console.keys: API 키
console.access: 내 권한
console.bots: 봇
