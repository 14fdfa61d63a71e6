"""Titles with their packs: storing, checking, editing and exchanging them."""
