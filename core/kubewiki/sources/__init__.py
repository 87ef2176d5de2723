"""Where code comes from, as far as the operator and the runner both need to know."""
