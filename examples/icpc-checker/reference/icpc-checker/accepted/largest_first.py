from math import isqrt

n = int(input())
factor = next((d for d in range(isqrt(n), 1, -1) if n % d == 0), None)
print(f"{n // factor} {factor}" if factor else "prime")
