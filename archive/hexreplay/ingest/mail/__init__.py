"""Reads mailboxes: messages, their threads, and who wrote which line."""
