task, *numbers = input().split()
print(" ".join(numbers[0]) if task == "send" else "".join(numbers))
