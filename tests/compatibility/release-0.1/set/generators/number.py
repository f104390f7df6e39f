import sys

print(int(sys.argv[1]) % 900 + 100)
