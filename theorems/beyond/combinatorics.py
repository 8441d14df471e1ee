"""Counting shattered sets, and the VC dimension of classes built from others."""

from shatterproof import (
    Class,
    Nat,
    assume,
    definition,
    dual,
    growth,
    intersections,
    log2,
    shattered_count,
    size,
    theorem,
    unions,
    vc,
)


@theorem("pajor")
def pajor(H: Class) -> bool:
    """A class shatters at least as many sets as it has members."""
    return size(H) <= shattered_count(H)


@theorem("union-vc")
def union_vc(H: Class, G: Class, m: Nat) -> None:
    """Pooling two classes adds their growth functions, and their dimensions plus one."""
    assert vc(H | G) <= vc(H) + vc(G) + 1, "dimension"
    assert growth(H | G, m) <= growth(H, m) + growth(G, m), "growth"


@theorem("growth-product")
def growth_product(H: Class, G: Class, m: Nat) -> None:
    """Combining a member of one class with a member of another multiplies the growth functions."""
    assert growth(unions(H, G), m) <= growth(H, m) * growth(G, m), "unions"
    assert growth(intersections(H, G), m) <= growth(H, m) * growth(G, m), "intersections"


@definition
def k_unions(H: Class, k: Nat) -> Class:
    """The unions of k members of H."""
    return H if k <= 1 else unions(H, k_unions(H, k - 1))


@definition
def k_intersections(H: Class, k: Nat) -> Class:
    """The intersections of k members of H."""
    return H if k <= 1 else intersections(H, k_intersections(H, k - 1))


@theorem("k-fold-union")
def k_fold_union(H: Class, k: Nat) -> None:
    """Unions or intersections of k members have VC dimension below 2 d k log2(3k)."""
    assume(vc(H) >= 1 and k >= 1)
    bound = 2 * vc(H) * k * log2(3 * k)
    assert vc(k_unions(H, k)) < bound, "unions"
    assert vc(k_intersections(H, k)) < bound, "intersections"


@theorem("dual-vc")
def dual_vc(H: Class) -> None:
    """The dual class has at most exponentially larger VC dimension."""
    assert vc(dual(H)) < 2 ** (vc(H) + 1)
