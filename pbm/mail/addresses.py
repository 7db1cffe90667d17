"""Tells when two addresses are surely one person's."""

_GMAIL = ("gmail.com", "googlemail.com")


def plain_form(address: str) -> str:
    """Without a +tag, and at Gmail without dots."""
    name, _, domain = address.casefold().rpartition("@")
    name = name.partition("+")[0]
    return f"{name.replace('.', '')}@{_GMAIL[0]}" if domain in _GMAIL else f"{name}@{domain}"
