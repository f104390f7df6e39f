floor = 1
print("drop", floor, flush=True)
while input() == "holds":
    floor += 1
    print("drop", floor, flush=True)
print("floor", floor)
