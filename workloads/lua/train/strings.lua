-- Builds CSV reports with format, concatenation and table.concat.
local function row(id)
  local name = ("customer" .. id % 997):upper()
  local padding = string.rep(" ", 14 - #name)
  local balance = string.format("%.2f", id * 37 % 10007 / 7)
  return table.concat({ id, name .. padding, balance, string.format("%06x", id), name:sub(-3):reverse() }, ",")
end

local checksum = 0
for report = 0, 39 do
  local rows = {}
  for index = 1, 1000 do
    rows[#rows + 1] = row(report * 1000 + index)
  end
  local text = table.concat(rows, "\n")
  for position = 1, #text, 61 do
    checksum = (checksum * 31 + text:byte(position)) % 1000000007
  end
end
print(checksum)
