task, *numbers = input().split()
if task == "send":
    print(*(bit for bit in range(10) if int(numbers[0]) >> bit & 1))
else:
    print(sum(1 << int(card) for card in numbers))
