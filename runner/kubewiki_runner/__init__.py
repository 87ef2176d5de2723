"""Brings one branch to one commit: snapshot, map, plan, write, publish, translate."""
