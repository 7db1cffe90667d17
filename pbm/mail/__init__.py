"""Plays games by email: the mailbox in, the outbox out, and the time limits."""
