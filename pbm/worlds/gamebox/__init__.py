"""Gameboxes: folders of text files and pictures, which an owner copies, imports and edits."""
