from itertools import combinations


def vc_dimension(H):
    n = len(H[0])
    sets = (A for k in range(n + 1) for A in combinations(range(n), k))
    return max(len(A) for A in sets if len({tuple(h[x] for x in A) for h in H}) == 2 ** len(A))
