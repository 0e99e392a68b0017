"""Keeps the prompts that stand for the Gateway's slash commands."""
