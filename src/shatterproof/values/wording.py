"""Small pieces of English that messages in every layer need."""


def counted(n: int, singular: str, plural: str = "") -> str:
    """A number with its noun, as in "1 point" and "1,024 points". The plural adds s by default."""
    return f"{n:,} {singular if n == 1 else plural or singular + 's'}"


def shorten(text: str, length: int) -> str:
    """Cut a text to at most `length` characters, ending with "..." if anything was removed."""
    return text if len(text) <= length else text[: length - 3] + "..."
