-- Table-driven CRC-32 of a xorshift byte stream.
local remainders = {}
for byte = 0, 255 do
  local remainder = byte
  for _ = 1, 8 do
    remainder = (remainder >> 1) ~ (0xEDB88320 & -(remainder & 1))
  end
  remainders[byte] = remainder
end

local state, crc = 0x2545F4914F6CDD1D, 0xFFFFFFFF
for _ = 1, 700000 do
  state = state ~ (state << 13)
  state = state ~ (state >> 7)
  state = state ~ (state << 17)
  for shift = 0, 56, 8 do
    crc = remainders[(crc ~ (state >> shift)) & 0xFF] ~ (crc >> 8)
  end
end
print(crc ~ 0xFFFFFFFF)
