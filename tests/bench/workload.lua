-- A little of everything for Lua's interpreter: calls, loops, floats, tables, strings and closures.
local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end

local function primes(limit)
  local composite, count = {}, 0
  for i = 2, limit do
    if not composite[i] then
      count = count + 1
      for j = i * i, limit, i do composite[j] = true end
    end
  end
  return count
end

local function mandelbrot(side)
  local inside = 0
  for y = 0, side - 1 do
    for x = 0, side - 1 do
      local cr, ci, r, i, n = 2 * x / side - 1.5, 2 * y / side - 1, 0.0, 0.0, 0
      while n < 30 and r * r + i * i < 4 do r, i, n = r * r - i * i + cr, 2 * r * i + ci, n + 1 end
      if n == 30 then inside = inside + 1 end
    end
  end
  return inside
end

local function tree(depth) return depth == 0 and {} or {left = tree(depth - 1), right = tree(depth - 1)} end
local function nodes(t) return t.left and 1 + nodes(t.left) + nodes(t.right) or 1 end

local function words(count)
  local list, letters = {}, 0
  for i = 1, count do list[i] = string.format("w%x", i * 7919 % 1009) end
  table.sort(list, function(a, b) return a < b end)
  for word in table.concat(list, " "):gmatch("%w+") do letters = letters + #word end
  return letters
end

print(fib(20), primes(20000), mandelbrot(32), nodes(tree(11)), words(1000))
