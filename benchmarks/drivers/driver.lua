-- Runs the Lua export for runtimes.py.
local Crowd = require("crowd")
local special = { nan = 0 / 0, inf = math.huge, ["-inf"] = -math.huge }
local statuses = { idle = 0, moving = 1, arrived = 2, blocked = 3 }

local crowd, known = Crowd.new(), {}
for line in io.lines() do
    local v, items = {}, {}
    for word in line:gmatch("%S+") do v[#v + 1] = special[word] or tonumber(word) end
    if v[1] == 0 then
        crowd, known = Crowd.new(), {}
    elseif v[1] == 1 then
        for i = 2, #v, 4 do items[#items + 1] = { v[i], v[i + 1], v[i + 2], v[i + 3] } end
        crowd:set_walls(items)
    elseif v[1] == 3 then
        for id = 0, #known do items[id + 1] = known[id] end
        local saved = crowd:save(items)
        crowd = Crowd.new()
        for k, a in ipairs(crowd:restore(saved)) do known[k - 1] = a end
    elseif v[1] == 4 then
        for i = 4, #v do v[i] = v[i] > 1 and string.char(v[i]) or v[i] end
        for i = 4, #v, v[2] do items[#items + 1] = { (table.unpack or unpack)(v, i, i + v[2] - 1) } end
        pcall(crowd.set_tiles, crowd, items, v[3])
    elseif v[1] == 5 then
        local path = crowd:find_path({ v[2], v[3] }, { v[4], v[5] }, v[6])
        io.write(("%.17g %d %d"):format(path.length, path.reaches and 1 or 0, #path.points))
        for _, point in ipairs(path.points) do io.write((" %.17g %.17g"):format(point[1], point[2])) end
        io.write("\n")
        io.flush()
    else
        for i = 3, #v, 16 do
            local a = known[v[i]] or Crowd.agent()
            a.x, a.y, a.vx, a.vy, a.radius, a.max_speed = v[i + 1], v[i + 2], v[i + 3], v[i + 4], v[i + 5], v[i + 6]
            a.wish_x, a.wish_y, a.yields = v[i + 7], v[i + 8], v[i + 12] == 1
            a.goal = v[i + 9] == 1 and { v[i + 10], v[i + 11] } or nil
            a.priority, a.heading = v[i + 13], v[i + 15]
            known[v[i]], items[#items + 1] = a, a
        end
        for k, a in ipairs(items) do a.target = items[v[1 + 16 * k] + 1] end
        local began = os.clock()
        crowd:step(items, v[2])
        io.write(os.clock() - began, " 0")
        for _, a in ipairs(items) do
            io.write((" %.17g"):rep(6):format(a.x, a.y, a.vx, a.vy, a.heading, statuses[a.status]))
        end
        io.write("\n")
        io.flush()
    end
end
