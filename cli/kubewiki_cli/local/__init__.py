"""Building wikis in this process, as the operator and its Jobs do in a cluster."""
