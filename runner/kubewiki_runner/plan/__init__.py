"""Making and amending the catalog."""
