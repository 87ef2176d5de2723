apiVersion: kubewiki.dev/v1alpha1
kind: WikiProvider
metadata:
  name: claude
spec:
  preset: anthropic
  apiKeySecretRef: {name: llm}
  monthlyBudget: {tokens: 20000000}
