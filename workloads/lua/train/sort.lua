-- Sorts numbers and strings, in natural order and with a comparator. The lists are short because
-- table.sort picks clock-seeded pivots when a long one partitions badly.
math.randomseed(1)

local checksum = 0
for _ = 1, 1000 do
  local numbers, names = {}, {}
  for index = 1, 100 do
    numbers[index] = math.random(1000000)
    names[index] = "item" .. math.random(5000)
  end
  table.sort(numbers)
  checksum = checksum + numbers[50]
  table.sort(numbers, function(a, b) return a % 1000 < b % 1000 end)
  checksum = checksum + numbers[50] % 1000
  table.sort(names)
  checksum = checksum + #names[50]
end
print(checksum)
