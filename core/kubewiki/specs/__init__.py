"""One set of models gives the CRDs, the runner's input, `generate -f` and the field tables."""
