"""The open game: no rules, for any title. pbm keeps the letters, the dice and the secrets."""
