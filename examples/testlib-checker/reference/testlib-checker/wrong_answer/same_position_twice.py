_, target = map(int, input().split())
numbers = list(map(int, input().split()))
first = next(i for i, number in enumerate(numbers) if target - number in numbers)
print(first + 1, numbers.index(target - numbers[first]) + 1)
