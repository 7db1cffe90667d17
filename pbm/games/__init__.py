"""The rules, one package for each game. Only the `pbm.games` entry point leads here."""
