"""The one agent loop, its tools for reading source, and its account in the ledger."""
