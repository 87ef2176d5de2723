"""Bookmarks, subscriptions with their feeds and webhooks, and recommendations."""
