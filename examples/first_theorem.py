from shatterproof import Class, assume, theorem, vc


@theorem("monotone")
def monotone(H: Class, G: Class) -> bool:
    """A subclass has no larger VC dimension."""
    assume(H <= G)
    return vc(H) <= vc(G)
