-- A damped, driven Duffing oscillator, integrated by the midpoint method.
local function mean_energy(damping, steps)
  local dt = 0.002
  local position, velocity, energy = 1.0, 0.0, 0.0
  local drive, drive_rate = 0.3, 0.0
  for _ = 1, steps do
    local force = drive - damping * velocity - position - position * position * position
    local half_position = position + velocity * dt / 2
    local half_velocity = velocity + force * dt / 2
    force = drive - damping * half_velocity - half_position - half_position * half_position * half_position
    position = position + half_velocity * dt
    velocity = velocity + force * dt
    drive_rate = drive_rate - 1.44 * drive * dt
    drive = drive + drive_rate * dt
    energy = energy + (velocity * velocity + position * position) / 2
  end
  return energy / steps
end

local total = 0.0
for setting = 1, 45 do
  total = total + mean_energy(0.1 + setting / 40, 30000)
end
print(string.format("%.6f", total))
