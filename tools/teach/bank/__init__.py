"""The problems. Each chapter's words are in Markdown, and its numbers here."""
