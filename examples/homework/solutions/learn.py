def learn(H, S):
    return min(H, key=lambda h: sum(h[x] != y for x, y in S))
