"""Model clients: one conversation format over each vendor's wire."""
