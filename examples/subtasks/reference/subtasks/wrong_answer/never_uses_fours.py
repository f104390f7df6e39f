threes, ones = divmod(int(input()), 3)
print(ones, threes, 0)
