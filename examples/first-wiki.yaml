# It needs a Secret `llm` with the key `api-key` and the label kubewiki.dev/use: "true".
apiVersion: kubewiki.dev/v1alpha1
kind: WikiProvider
metadata:
  name: claude
spec:
  preset: anthropic
  apiKeySecretRef: {name: llm}
---
apiVersion: kubewiki.dev/v1alpha1
kind: WikiRepository
metadata:
  name: flask
spec:
  source:
    git: {url: https://github.com/pallets/flask}
  providerRef: {name: claude}
  visibility: Public
  generation:
    budget: {tokens: 3000000}
