-- Particles moved by a vector class with overloaded operators.
local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector.__mul(a, factor) return vector(a.x * factor, a.y * factor) end
function Vector.__unm(a) return vector(-a.x, -a.y) end
function Vector:norm() return math.abs(self.x) + math.abs(self.y) end

local Particle = {}
Particle.__index = Particle
function Particle:step(ticks)
  self.position = self.position + self.velocity * ticks
  if self.position:norm() > 500 then self.velocity = -self.velocity end
end

local particles = {}
for index = 1, 200 do
  particles[index] = setmetatable({ position = vector(index, 0), velocity = vector(index % 7, 3) }, Particle)
end

local checksum = 0
for _ = 1, 750 do
  for _, particle in ipairs(particles) do
    particle:step(2)
    checksum = checksum + particle.position:norm()
  end
end
print(checksum)
