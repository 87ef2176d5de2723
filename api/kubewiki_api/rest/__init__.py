"""The REST routes, with OpenDeepWiki's paths and fields."""
