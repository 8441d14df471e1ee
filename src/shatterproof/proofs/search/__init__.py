"""The search for one step's justification. It is not trusted: the kernel checks what it finds."""
