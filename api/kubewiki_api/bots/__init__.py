"""Bots that answer in Slack, Feishu, QQ and WeChat."""
