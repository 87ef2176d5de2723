"""Writing and revising pages."""
