fours, rest = divmod(int(input()), 4)
threes, ones = divmod(rest, 3)
print(ones, threes, fours)
