low, high = 1, 1000
while low < high:
    middle = (low + high) // 2
    print("drop", middle, flush=True)
    if input() == "breaks":
        high = middle
    else:
        low = middle + 1
print("floor", low)
