"""Deciding, with no model, what a commit does to a wiki."""
